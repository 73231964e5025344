EXTENSION = hll
DATA = hll--1.0.sql

# postgresql-hll's library is hll.so, and its databases still need that file.
MODULE_big = hll_sketch

ROOT := $(dir $(firstword $(MAKEFILE_LIST)))
objects = $(patsubst $(ROOT)%.c,%.o,$(sort $(wildcard $(ROOT)$(1)/*.c)))
NODE_OBJS := $(call objects,src/pg/node)
OBJS = $(call objects,src/core) $(call objects,src/pg) $(NODE_OBJS)

REGRESS = $(basename $(notdir $(sort $(wildcard $(ROOT)sql/*.sql))))
REGRESS_OPTS = --load-extension=hll --encoding=UTF8 --no-locale

PG_CPPFLAGS = -I$(ROOT)src $(if $(NODE_OBJS),-DHLL_HAS_NODE)
SHLIB_LINK = -lm
EXTRA_CLEAN = $(OBJS:.o=.d)

# The JIT cannot inline code that calls hidden functions, so make no bitcode.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

# Without fused multiply-add, estimates round alike on every CPU.
override CFLAGS += -ftree-vectorize -ffp-contract=off \
	-fvisibility=hidden -Wno-declaration-after-statement -MMD -MP

-include $(OBJS:.o=.d)

# A build outside the source tree starts without these folders.
.PHONY: folders
$(OBJS): | folders
folders:
	@$(MKDIR_P) $(sort $(dir $(OBJS)))

# The archive for PGXN, of the last commit.
DIST = hll-$(shell sed -n 's/^  "version": "\(.*\)",/\1/p' $(ROOT)META.json)

.PHONY: dist
dist:
	git -C $(ROOT) archive --prefix=$(DIST)/ -o "$(CURDIR)/$(DIST).zip" HEAD
