#include "analysis/ratings_part.h"

/* Moves `at` on to the item of that name, or to where it would be. */
static bool
seek_item(const Ratings *ratings, const char *name, guint *at)
{
	while (*at < ratings->item_count && strcmp(ratings->items[*at].name, name) < 0)
		++*at;
	return *at < ratings->item_count && g_str_equal(ratings->items[*at].name, name);
}

/* `firsts` goes by the whole's families, and holds one more than the index of the first item in the part. */
static void
add_item(Ratings *part, const RatedItem *item, guint *firsts)
{
	if (firsts[item->family] == 0)
		firsts[item->family] = part->item_count + 1;
	part->items[part->item_count++] =
	    (RatedItem){ item->name, item->origin, item->application, .family = firsts[item->family] - 1 };
}

static void
renumber_raters(Ratings *part, const Ratings *source)
{
	g_autofree guint *places = g_new0(guint, source->rater_count + 1);

	for (guint i = 0; i < part->count; i++)
		places[part->rows[i].rater] = 1;
	part->raters = g_new0(const char *, source->rater_count + 1);
	for (guint rater = 0; rater < source->rater_count; rater++) {
		if (places[rater] > 0)
			part->raters[places[rater] = part->rater_count++] = source->raters[rater];
	}
	for (guint i = 0; i < part->count; i++)
		part->rows[i].rater = places[part->rows[i].rater];
}

Ratings *
ratings_part(const Ratings *source, const bool *is_rater_in, const Ratings *other)
{
	g_autofree guint *firsts = g_new0(guint, other->item_count + 1);
	GArray *rows = g_array_new(false, false, sizeof(Rating));
	Ratings *part = g_new(Ratings, 1);
	guint at = 0, latest = G_MAXUINT;
	bool is_shared = false;

	*part = (Ratings){ .items = g_new0(RatedItem, MIN(source->item_count, other->item_count) + 1),
		               .is_of_programs = source->is_of_programs };
	for (const Rating *row = source->rows; row != source->rows + source->count; row++) {
		if (is_rater_in != NULL && !is_rater_in[row->rater])
			continue;
		if (row->item != latest && (is_shared = seek_item(other, source->items[row->item].name, &at)))
			add_item(part, &other->items[at], firsts);
		latest = row->item;
		if (is_shared)
			g_array_append_vals(rows, &(Rating){ part->item_count - 1, row->rater, row->value }, 1);
	}
	part->count = rows->len;
	part->rows = (Rating *)g_array_free(rows, false);
	renumber_raters(part, source);
	return part;
}
