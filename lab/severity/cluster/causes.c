#include "lab/severity/cluster/causes.h"

#include "analysis/math/numbers.h"
#include "base/text.h"

#define MIXED G_MAXUINT

struct Causes {
	const Linkage *linkage;
	char *const *names;
	guint *of;      /* by node: its one cause, as the first leaf that has it; or MIXED */
	guint *totals;  /* by cause */
	guint *parents; /* by node */
	guint *largest; /* by node: the size of the largest subtree around it that has its cause only */
};

Causes *
causes_new(const Linkage *linkage, char *const *names)
{
	g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	Causes *causes = g_new(Causes, 1);

	*causes = (Causes){ linkage,
		                names,
		                g_new0(guint, linkage->root + 1),
		                g_new0(guint, linkage->leaves),
		                g_new0(guint, linkage->root + 1),
		                g_new0(guint, linkage->root + 1) };
	for (guint leaf = 0; leaf < linkage->leaves; leaf++) {
		g_autofree char *name = text_fold(names[leaf]);

		if (!g_hash_table_contains(numbers, name))
			g_hash_table_insert(numbers, g_strdup(name), GUINT_TO_POINTER(leaf));
		causes->of[leaf] = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
		causes->totals[causes->of[leaf]]++;
	}
	for (guint node = linkage->leaves; node <= linkage->root; node++) {
		guint left = linkage->nodes[node].left, right = linkage->nodes[node].right;

		causes->of[node] = causes->of[left] == causes->of[right] ? causes->of[left] : MIXED;
		causes->parents[left] = causes->parents[right] = node;
	}
	for (guint node = linkage->root + 1; node-- > 0;) {
		bool is_inside_pure = node != linkage->root && causes->of[causes->parents[node]] != MIXED;

		causes->largest[node] =
		    is_inside_pure ? causes->largest[causes->parents[node]] : linkage->nodes[node].size;
	}
	return causes;
}

void
causes_free(Causes *causes)
{
	g_free(causes->of);
	g_free(causes->totals);
	g_free(causes->parents);
	g_free(causes->largest);
	g_free(causes);
}

MainCause
causes_main(const Causes *causes, guint node)
{
	guint size = causes->linkage->nodes[node].size;
	const guint *leaves = causes->linkage->order + causes->linkage->nodes[node].first;
	g_autofree guint *counts = g_new0(guint, causes->linkage->leaves);
	MainCause best = { 0 };

	for (guint i = 0; i < size; i++)
		counts[causes->of[leaves[i]]]++;
	for (guint i = 0; i < size; i++) {
		guint cause = causes->of[leaves[i]];
		MainCause next = { causes->names[cause], MIN(causes->largest[leaves[i]], size), counts[cause],
			               causes->totals[cause] };

		if (next.subtree != best.subtree ? next.subtree > best.subtree : next.failures > best.failures)
			best = next;
	}
	return best;
}

/* The part that mixes causes and has the most dissimilar members, or NULL. */
static guint *
widest_mixed(const Causes *causes, const GArray *parts)
{
	const LinkageNode *nodes = causes->linkage->nodes;
	guint *widest = NULL;

	for (guint i = 0; i < parts->len; i++) {
		guint *part = &g_array_index(parts, guint, i);

		if (causes->of[*part] == MIXED && (widest == NULL || nodes[*part].diameter > nodes[*widest].diameter))
			widest = part;
	}
	return widest;
}

static guint
split(const Causes *causes, guint cluster, guint most_splits, bool *is_cluster)
{
	g_autoptr(GArray) parts = g_array_new(false, false, sizeof(guint));
	guint *part;

	g_array_append_val(parts, cluster);
	while (parts->len <= most_splits && (part = widest_mixed(causes, parts)) != NULL) {
		const LinkageNode *node = &causes->linkage->nodes[*part];

		*part = node->left;
		g_array_append_val(parts, node->right);
	}
	for (guint i = 0; i < parts->len; i++)
		is_cluster[g_array_index(parts, guint, i)] = true;
	return parts->len - 1;
}

GArray *
causes_refine(const Causes *causes, const GArray *clusters, guint most_splits, guint *splits, guint *merges)
{
	const Linkage *linkage = causes->linkage;
	g_autofree bool *is_cluster = g_new0(bool, linkage->root + 1);
	GArray *refined = g_array_new(false, false, sizeof(guint));

	*splits = *merges = 0;
	for (guint i = 0; i < clusters->len; i++)
		*splits += split(causes, g_array_index(clusters, guint, i), most_splits, is_cluster);
	for (guint node = linkage->leaves; node <= linkage->root; node++) {
		bool *left = &is_cluster[linkage->nodes[node].left], *right = &is_cluster[linkage->nodes[node].right];

		if (*left && *right && causes->of[node] != MIXED) {
			*left = *right = false;
			is_cluster[node] = true;
			++*merges;
		}
	}
	for (guint node = 0; node <= linkage->root; node++) {
		if (is_cluster[node])
			g_array_append_val(refined, node);
	}
	linkage_sort(linkage, refined);
	return refined;
}

cJSON *
causes_measure(const Causes *causes, const GArray *clusters)
{
	double groups = 0, grouped = 0, homogeneous = 0, in_homogeneous = 0;
	double same_cause = 0, in_subtree = 0, completeness = 0, lone_causes = 0, lone_found = 0;
	cJSON *measures = cJSON_CreateObject();

	for (guint cause = 0; cause < causes->linkage->leaves; cause++)
		lone_causes += causes->totals[cause] == 1;
	for (guint i = 0; i < clusters->len; i++) {
		guint node = g_array_index(clusters, guint, i);
		double size = causes->linkage->nodes[node].size;

		if (size == 1) {
			lone_found += causes->totals[causes->of[node]] == 1;
			continue;
		}

		MainCause main = causes_main(causes, node);
		groups++;
		grouped += size;
		homogeneous += main.failures == size;
		in_homogeneous += main.failures == size ? size : 0;
		same_cause += main.failures / size;
		in_subtree += main.subtree / size;
		completeness += (double)main.failures / main.everywhere;
	}
	cJSON_AddNumberToObject(measures, "clusters", clusters->len);
	cJSON_AddNumberToObject(measures, "homogeneity", ratio(same_cause, groups));
	cJSON_AddNumberToObject(measures, "in_largest_subtree", ratio(in_subtree, groups));
	cJSON_AddNumberToObject(measures, "homogeneous_clusters", ratio(homogeneous, groups));
	cJSON_AddNumberToObject(measures, "in_homogeneous_cluster", ratio(in_homogeneous, grouped));
	cJSON_AddNumberToObject(measures, "completeness", ratio(completeness, groups));
	cJSON_AddNumberToObject(measures, "singletons", clusters->len - groups);
	cJSON_AddNumberToObject(measures, "singletons_found", ratio(lone_found, lone_causes));
	return measures;
}
