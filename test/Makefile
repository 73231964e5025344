# Builds the programs that test src/core without a server, into build/$(FOR):
#
#   make -C test                    unit tests with cmocka and sanitizers
#   make -C test FOR=fuzz           fuzz targets, and the writer of their seeds
#   make -C test FOR=s390x-linux-gnu    unit tests for that CPU, without cmocka

FOR = sanitized
OUT = ../build/$(FOR)
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all
CFLAGS = -std=c11 -g -O2 -ftree-vectorize -Wall -Wextra -Werror -I../src -MMD -MP
LDLIBS = -lm

vpath %.c ../src/core core fuzz
objects = $(patsubst %.c,$(OUT)/%.o,$(notdir $(wildcard $(1))))
SHARED = $(call objects,../src/core/*.c core/support.c core/model.c)
TESTS = $(call objects,core/test_*.c core/suite.c)

ifeq ($(FOR),sanitized)
CFLAGS += $(SANITIZE)
LDLIBS += -lcmocka
$(OUT)/tests: $(SHARED) $(TESTS) $(OUT)/main_cmocka.o

else ifeq ($(FOR),fuzz)
override CC = clang
CFLAGS += $(SANITIZE)
FUZZERS = $(basename $(call objects,fuzz/fuzz_*.c))
all: $(FUZZERS) $(OUT)/seeds
$(FUZZERS) $(OUT)/seeds: %: %.o $(SHARED) $(OUT)/abort.o
$(FUZZERS): $(OUT)/checks.o
$(FUZZERS): LDFLAGS = -fsanitize=fuzzer
# Tracing each comparison in the kernels would take most of the time.
$(filter-out $(OUT)/kernels%,$(call objects,../src/core/*.c fuzz/fuzz_*.c)): \
	CFLAGS += -fsanitize=fuzzer-no-link

else
override CC = $(FOR)-gcc
LDFLAGS = -static
$(OUT)/tests: $(SHARED) $(TESTS) $(OUT)/main_plain.o $(OUT)/abort.o
endif

$(OUT)/tests $(OUT)/seeds $(FUZZERS):
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(OUT)/%.o: %.c Makefile
	@mkdir -p $(OUT)
	$(CC) $(CFLAGS) -c -o $@ $<

-include $(wildcard $(OUT)/*.d)
