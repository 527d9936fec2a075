#include "db/array.h"

GString *
db_array_new(void)
{
	return g_string_new("{}");
}

static void
begin_element(GString *array)
{
	g_string_truncate(array, array->len - 1);
	if (array->len > 1)
		g_string_append_c(array, ',');
}

void
db_array_add_int(GString *array, int value)
{
	char digits[sizeof "-2147483648}"];

	begin_element(array);
	g_snprintf(digits, sizeof digits, "%d}", value); /* g_string_append_printf would allocate */
	g_string_append(array, value < 0 ? "NULL}" : digits);
}

void
db_array_add_text(GString *array, const char *text)
{
	begin_element(array);
	g_string_append_c(array, '"');
	for (const char *c = text; *c != '\0'; c++) {
		if (*c == '"' || *c == '\\')
			g_string_append_c(array, '\\');
		g_string_append_c(array, *c);
	}
	g_string_append(array, "\"}");
}

DbInts
db_ints(const Rows *rows, int row, const char *column)
{
	size_t length;
	const guint8 *bytes = rows_bytes(rows, row, column, &length);

	return (DbInts){ bytes, bytes + length };
}

static guint32
read_uint32(DbInts *ints)
{
	guint32 word;

	memcpy(&word, ints->at, sizeof word);
	ints->at += sizeof word;
	return GUINT32_FROM_BE(word);
}

bool
db_ints_next(DbInts *ints, int *value)
{
	while (ints->left == 0 && ints->at < ints->end) {
		guint32 dimensions = read_uint32(ints);

		ints->at += 8; /* flags and the element type */
		if (dimensions > 0) {
			ints->left = read_uint32(ints);
			ints->at += 4; /* the first index */
		}
	}
	if (ints->left == 0)
		return false;
	ints->left--;
	ints->at += 4; /* the element's length */
	*value = read_uint32(ints);
	return true;
}
