#include "lab/oracles/oracle/differences.h"
#include "lab/oracles/page/hash.h"
#include "lab/oracles/page/matching.h"

#define LEAD_BYTES 50 /* shown before the first byte that differs */
#define SHOWN_BYTES 160

static const char *const SIDES[] = { "expected", "actual" };

static guint64 *
keys_of(const View *view)
{
	guint64 *keys = g_new(guint64, view->parts->len);

	for (guint part = 0; part < view->parts->len; part++) {
		size_t length = 0;
		const char *text = view_part(view, part, &length);

		keys[part] = hash_bytes(HASH_START, text, length);
	}
	return keys;
}

static size_t
shared_start(const View *const views[2], const guint parts[2])
{
	size_t lengths[2], shared = 0;
	const char *a = view_part(views[0], parts[0], &lengths[0]),
	           *b = view_part(views[1], parts[1], &lengths[1]);

	while (shared < MIN(lengths[0], lengths[1]) && a[shared] == b[shared])
		shared++;
	return shared;
}

static size_t
character_start(const char *text, size_t length, size_t offset)
{
	while (offset > 0 && offset < length && (text[offset] & 0xc0) == 0x80)
		offset--;
	return offset;
}

/* One line around `focus`, in which line breaks and tabs can be seen. */
static char *
excerpt(const char *text, size_t length, size_t focus)
{
	size_t start =
	    character_start(text, length, length > SHOWN_BYTES && focus > LEAD_BYTES ? focus - LEAD_BYTES : 0);
	size_t end = character_start(text, length, MIN(length, start + SHOWN_BYTES));
	g_autofree char *valid = g_utf8_make_valid(text + start, end - start);
	GString *line = g_string_new(start > 0 ? "…" : "");

	g_string_append(g_string_append(line, valid), end < length ? "…" : "");
	g_string_replace(line, "\n", "\\n", 0);
	g_string_replace(line, "\r", "\\r", 0);
	g_string_replace(line, "\t", "\\t", 0);
	return g_string_free(line, false);
}

static void
add_change(cJSON *changes, int side, const View *view, guint part, size_t focus)
{
	size_t length = 0;
	const char *text = view_part(view, part, &length);
	g_autofree char *line = excerpt(text, length, focus);
	cJSON *change = json_append_object(changes);

	cJSON_AddStringToObject(change, "side", SIDES[side]);
	cJSON_AddNumberToObject(change, "line", g_array_index(view->parts, ViewPart, part).line);
	cJSON_AddStringToObject(change, "text", line);
}

void
differences_add(cJSON *object, const View *expected, const View *actual)
{
	const View *const views[2] = { expected, actual };
	g_autofree guint64 *expected_keys = keys_of(expected), *actual_keys = keys_of(actual);
	g_autoptr(Matching) matching = matching_new(expected->parts->len, actual->parts->len);
	cJSON *changes = cJSON_AddArrayToObject(object, "changes");
	guint count = 0;

	matching_extend(matching, expected_keys, actual_keys);
	for (guint at[2] = { 0, 0 }; at[0] < matching->count[0] || at[1] < matching->count[1];) {
		bool alone[2];

		for (int side = 0; side < 2; side++)
			alone[side] = at[side] < matching->count[side] && matching->partner[side][at[side]] == UNMATCHED;

		size_t focus = alone[0] && alone[1] ? shared_start(views, at) : 0;
		for (int side = 0; side < 2; side++) {
			if (alone[side] && count++ < DIFFERENCES_MOST_SHOWN)
				add_change(changes, side, views[side], at[side], focus);
			at[side] += alone[side] || !alone[!side];
		}
	}
	cJSON_AddNumberToObject(object, "more_changes", count - MIN(count, DIFFERENCES_MOST_SHOWN));
}
