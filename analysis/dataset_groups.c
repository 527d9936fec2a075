/* Groups of items: by origin, and within an application. */
#include "analysis/dataset.h"

#include "analysis/math/numbers.h"
#include "base/origin.h"
#include "base/text.h"

static const char *
application_name(const RatedItem *item)
{
	return item->application != NULL ? item->application : "(not given)";
}

static void
find_applications(Dataset *data)
{
	const Ratings *ratings = data->ratings;
	g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);

	data->applications = g_ptr_array_new();
	for (guint item = 0; item < ratings->item_count; item++) {
		char *name = (char *)application_name(&ratings->items[item]);

		if (g_hash_table_add(numbers, name))
			g_ptr_array_add(data->applications, name);
	}
	g_ptr_array_sort(data->applications, compare_texts);
	for (guint i = 0; i < data->applications->len; i++)
		g_hash_table_insert(numbers, data->applications->pdata[i], GUINT_TO_POINTER(i));
	data->application_of = g_new0(guint, ratings->item_count + 1);
	for (guint item = 0; item < ratings->item_count; item++)
		data->application_of[item] =
		    GPOINTER_TO_UINT(g_hash_table_lookup(numbers, application_name(&ratings->items[item])));
}

static int
compare_by_application(const void *a, const void *b, void *application_of)
{
	guint i = *(const guint *)a, j = *(const guint *)b;
	guint first = ((guint *)application_of)[i], second = ((guint *)application_of)[j];

	return first != second ? (first > second) - (first < second) : (i > j) - (i < j);
}

static Group
group_new(const Dataset *data, const char *name, GroupRole role, const GArray *items)
{
	Group group = { name, role, items->len, g_new0(guint, items->len + 1) };

	for (guint i = 0; i < items->len; i++)
		group.items[i] = g_array_index(items, guint, i);
	qsort_r(group.items, group.count, sizeof(guint), compare_by_application, data->application_of);
	return group;
}

void
group_clear(void *group)
{
	g_free(((Group *)group)->items);
}

static void
add_origin(Dataset *data, const char *name, GroupRole role, const GArray *items)
{
	Group group = group_new(data, name, role, items);

	g_array_append_val(data->origins, group);
}

/* Origin -> a GArray of its items. */
static GHashTable *
items_by_origin(const Ratings *ratings)
{
	GHashTable *lists = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);

	for (guint item = 0; item < ratings->item_count; item++) {
		char *origin = (char *)ratings->items[item].origin;

		if (origin == NULL)
			continue;
		if (!g_hash_table_contains(lists, origin))
			g_hash_table_insert(lists, origin, g_array_new(false, false, sizeof(guint)));
		g_array_append_val(g_hash_table_lookup(lists, origin), item);
	}
	return lists;
}

/* The origin that the settings name, whatever its letter case; or NULL. */
static const char *
find_reference(const Dataset *data, void *const *names)
{
	g_autofree char *wanted = g_utf8_casefold(data->settings->reference, -1);

	for (; *names != NULL; names++) {
		g_autofree char *name = g_utf8_casefold(*names, -1);

		if (g_str_equal(name, wanted))
			return *names;
	}
	return NULL;
}

static void
find_origins(Dataset *data)
{
	const char *control = origin_name(ORIGIN_NONE);
	g_autoptr(GHashTable) lists = items_by_origin(data->ratings);
	g_autoptr(GArray) seeded = g_array_new(false, false, sizeof(guint));
	guint name_count;
	g_autofree void **names = g_hash_table_get_keys_as_array(lists, &name_count);
	const char *reference = find_reference(data, names);
	bool has_reference = reference != NULL;

	data->origins = g_array_new(false, false, sizeof(Group));
	g_array_set_clear_func(data->origins, group_clear);
	if (has_reference)
		add_origin(data, reference, ROLE_REFERENCE, g_hash_table_lookup(lists, reference));
	qsort(names, name_count, sizeof *names, compare_texts);
	for (guint i = 0; i < name_count; i++) {
		const GArray *items = g_hash_table_lookup(lists, names[i]);

		if (names[i] != reference && !g_str_equal(names[i], control)) {
			add_origin(data, names[i], has_reference ? ROLE_SEEDED : ROLE_OTHER, items);
			g_array_append_vals(seeded, items->data, items->len);
		}
	}
	data->faulty_origin_count = data->origins->len;
	if (has_reference && data->faulty_origin_count > 2)
		add_origin(data, g_str_equal(reference, origin_name(ORIGIN_REAL)) ? "all seeded" : "all others",
		           ROLE_POOLED, seeded);
	if (g_hash_table_contains(lists, control))
		add_origin(data, control, ROLE_CONTROL, g_hash_table_lookup(lists, control));
}

static const Group *
find_role(const Dataset *data, GroupRole role)
{
	for (guint i = 0; i < data->origins->len; i++) {
		if (dataset_origin(data, i)->role == role)
			return dataset_origin(data, i);
	}
	return NULL;
}

void
groups_find(Dataset *data)
{
	g_autoptr(GArray) faulty = g_array_new(false, false, sizeof(guint));

	find_applications(data);
	find_origins(data);
	for (guint item = 0; item < data->ratings->item_count; item++) {
		if (g_strcmp0(data->ratings->items[item].origin, origin_name(ORIGIN_NONE)) != 0)
			g_array_append_val(faulty, item);
	}
	data->faulty = group_new(data, "all faults", ROLE_OVERALL, faulty);
	data->reference = find_role(data, ROLE_REFERENCE);
	data->pooled = find_role(data, ROLE_POOLED);
	data->controls = find_role(data, ROLE_CONTROL);
	if (data->pooled != NULL) {
		data->main_a = data->pooled;
		data->main_b = data->reference;
	} else if (data->faulty_origin_count == 2) {
		data->main_a = dataset_origin(data, data->reference != NULL ? 1 : 0);
		data->main_b = dataset_origin(data, data->reference != NULL ? 0 : 1);
	}
}

bool
dataset_is_of_faults(const Dataset *data)
{
	Origin known;

	for (guint i = 0; i < data->faulty_origin_count; i++) {
		if (origin_parse(dataset_origin(data, i)->name, &known))
			return true;
	}
	return data->sample->count == 0;
}

bool
dataset_is_of_seeded(const Dataset *data)
{
	return data->sample->count == 0 || (data->faulty_origin_count > 1 && data->reference != NULL &&
	                                    g_str_equal(data->reference->name, origin_name(ORIGIN_REAL)));
}

static guint
items_before(const Dataset *data, const Group *group, guint application)
{
	guint low = 0, high = group->count;

	while (low < high) {
		guint middle = (low + high) / 2;

		if (data->application_of[group->items[middle]] < application)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

Group
group_within(const Dataset *data, const Group *group, guint application)
{
	guint start = items_before(data, group, application);

	return (Group){ group->name, group->role, items_before(data, group, application + 1) - start,
		            group->items + start };
}

guint
group_count_families(const Dataset *data, const Group *group)
{
	g_autofree bool *is_seen = g_new0(bool, data->sample->item_count + 1);
	guint count = 0;

	for (const guint *item = group->items; item < group->items + group->count; item++) {
		count += !is_seen[data->sample->families[*item]];
		is_seen[data->sample->families[*item]] = true;
	}
	return count;
}

Group
group_without(const Dataset *data, const Group *group, guint application)
{
	Group inside = group_within(data, group, application);
	guint before = inside.items - group->items;
	Group rest = { group->name, group->role, group->count - inside.count, g_new(guint, group->count + 1) };

	memcpy(rest.items, group->items, before * sizeof(guint));
	memcpy(rest.items + before, inside.items + inside.count, (rest.count - before) * sizeof(guint));
	return rest;
}

Sample *
group_sample(const Dataset *data, const Group *group, Score score)
{
	const Sample *all = data->sample;
	g_autofree guint *raters_before = g_new0(guint, all->rater_count + 1);
	guint count = 0;

	for (guint i = 0; i < group->count; i++)
		count += sample_item_size(all, group->items[i]);
	Rating *rows = g_new0(Rating, count + 1), *next = rows;

	for (guint i = 0; i < group->count; i++) {
		for (guint row = all->starts[group->items[i]]; row < all->starts[group->items[i] + 1]; row++) {
			*next++ = (Rating){ i, all->rows[row].rater, score_of(score, all->rows[row].value) };
			raters_before[all->rows[row].rater + 1] = 1;
		}
	}
	for (guint rater = 0; rater < all->rater_count; rater++)
		raters_before[rater + 1] += raters_before[rater];
	for (guint row = 0; row < count; row++)
		rows[row].rater = raters_before[rows[row].rater];

	Sample *sample = sample_new(rows, count);
	g_autofree guint *last_of_family = g_new(guint, all->item_count + 1);

	for (guint i = 0; i < group->count; i++)
		last_of_family[all->families[group->items[i]]] = i;
	for (guint i = 0; i < group->count; i++)
		sample->families[i] = last_of_family[all->families[group->items[i]]];
	return sample;
}

double *
group_scores(const Dataset *data, const Group *group, Score score)
{
	double *scores = g_new0(double, group->count + 1);

	for (guint i = 0; i < group->count; i++)
		scores[i] = dataset_item_score(data, group->items[i], score);
	return scores;
}

double *
group_sorted_means(const Dataset *data, const Group *group)
{
	double *means = group_scores(data, group, SCORE_RATING);

	qsort(means, group->count, sizeof *means, compare_doubles);
	return means;
}
