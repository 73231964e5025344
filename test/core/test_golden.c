/*
 * Tables outlive releases. Each NAME.stored in test/golden must be read as
 * NAME.wire forever, so files may be added there but never changed.
 */
#include <glob.h>
#include <stdio.h>

#include "suite.h"

static HllBytes
read_file(const char *stem, size_t stem_size, const char *suffix)
{
	static uint8_t content[16384];
	char path[256];

	snprintf(path, sizeof(path), "%.*s%s", (int) stem_size, stem, suffix);

	FILE *file = fopen(path, "rb");

	CHECK(file != NULL);

	size_t size = fread(content, 1, sizeof(content), file);

	CHECK(fclose(file) == 0 && size < sizeof(content));
	return bytes_copy(content, size);
}

TEST(golden_bytes_are_read_and_written, kernel_table_count())
{
	unsigned encodings = 0;
	glob_t found;

	CHECK(glob("test/golden/*.stored", 0, NULL, &found) == 0);
	for (size_t i = 0; i < found.gl_pathc; i++)
	{
		const char *path = found.gl_pathv[i];
		size_t stem_size = strlen(path) - strlen(".stored");
		HllBytes stored = read_file(path, stem_size, ".stored");
		HllBytes wire = read_file(path, stem_size, ".wire");
		HllView from_stored = stored_view(stored);
		HllView from_wire = wire_view(wire);
		HllSketch sketch = loaded_sketch(&from_wire);

		CHECK(bytes_equal(hll_wire_from_stored(&from_stored, 0, &heap), wire));
		CHECK(bytes_equal(stored_bytes(&sketch), stored));
		encodings |= 1U << from_stored.encoding;
	}
	globfree(&found);
	CHECK(encodings == 0xff);
}
