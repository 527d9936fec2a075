#include "lab/faults/build/choose.h"

#include "base/json_path.h"
#include "base/text.h"
#include "lab/faults/build/work.h"
#include "lab/faults/capture/item_capture.h"
#include "lab/oracles/oracle/mask.h"
#include "lab/severity/appearance/appearance.h"
#include "lab/severity/appearance/picking.h"

#define MOST_SHOT_BYTES (64 << 20)

/* What the visible mutants look like. */
typedef struct {
	const SeverityModel *model; /* NULL to leave the chances out */
	Mask *mask;                 /* NULL to leave the tree's columns out */
	Profiles *profiles;
	double (*chances)[LEVELS];
} Looks;

static bool
check_model(const SeverityModel *model, const char *path, GError **error)
{
	for (guint i = 0; i < model->terms->len; i++) {
		const char *column = g_array_index(model->terms, Term, i).column;

		if (!appearance_has_column(column))
			return error_set(
			    error, ERROR_INVALID,
			    "%s weighs the column \"%s\", which a new mutant lacks. Train it with --columns 'page_*'.",
			    path, column);
	}
	return true;
}

bool
choice_read(Choice *choice, const char *model, const char *target, bool varies, GError **error)
{
	*choice = (Choice){ .varies = varies };
	if ((model == NULL) != (target == NULL))
		return error_set(
		    error, ERROR_USAGE,
		    "--model and --target go together, as in: --model model.json --target 10,20,30,25,15");
	if (model == NULL)
		return true;
	if (varies)
		return error_set(error, ERROR_USAGE, "Choose the mutants either by --target or by --varied.");
	return picking_parse_target(target, choice->target, error) &&
	       (choice->model = severity_model_load(model, error)) != NULL &&
	       check_model(choice->model, model, error);
}

void
choice_clear(Choice *choice)
{
	g_clear_pointer(&choice->model, severity_model_free);
}

static bool
is_random(const Choice *choice)
{
	return choice->model == NULL && !choice->varies;
}

guint
choice_candidates(const Choice *choice, guint keep)
{
	return is_random(choice) ? keep : MIN((guint64)keep * CANDIDATES_PER_KEPT, G_MAXUINT);
}

static Glance *
load_glance(const Finding *finding, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(finding->folder, name, NULL);
	g_autoptr(GBytes) image = text_load(path, MOST_SHOT_BYTES, error);
	Glance *glance = image != NULL ? glance_new(image, error) : NULL;

	if (image != NULL && glance == NULL)
		g_prefix_error(error, "%s ", path);
	return glance;
}

/* NULL if it cannot be had, as when a mutant floods the page. Its screenshot then speaks alone. */
static Page *
load_page(const Finding *finding, const char *name)
{
	g_autofree char *path = g_build_filename(finding->folder, name, NULL);

	return page_load(path, NULL);
}

static Mask *
mask_of_controls(const GPtrArray *findings)
{
	Mask *mask = mask_new();

	for (guint i = 0; i < findings->len; i++) {
		const Finding *finding = findings->pdata[i];
		g_autoptr(Page) next = finding->fault == NULL ? load_page(finding, "next.html") : NULL;
		g_autoptr(Page) expected = next != NULL ? load_page(finding, "expected.html") : NULL;

		if (expected != NULL)
			mask_learn(mask, expected, next);
	}
	return mask;
}

static bool
look_at(const Looks *looks, guint index, const Finding *finding, GError **error)
{
	g_autoptr(Glance) current = load_glance(finding, CURRENT_PNG, error);
	g_autoptr(Glance) next = current != NULL ? load_glance(finding, "next.png", error) : NULL;
	g_autoptr(Glance) expected = next != NULL ? load_glance(finding, "expected.png", error) : NULL;
	g_autoptr(Page) next_page = load_page(finding, "next.html"),
	                expected_page = load_page(finding, "expected.html");
	g_autoptr(cJSON) item = cJSON_CreateObject();
	Appearance appearance = { current, next, expected, next_page, expected_page };
	Prediction prediction;

	if (expected == NULL)
		return false;
	appearance_profile(&appearance, profiles_row(looks->profiles, index));
	if (looks->model == NULL)
		return true;
	json_set_text(item, "item", finding->name);
	appearance_add_columns(&appearance, item);
	if (looks->mask != NULL)
		appearance_add_tree_columns(&appearance, looks->mask, item);
	if (!severity_model_predict(looks->model, item, &prediction, error))
		return false;
	memcpy(looks->chances[index], prediction.chances, sizeof prediction.chances);
	return true;
}

static bool
choose_by_looks(const Choice *choice, const GPtrArray *findings, const GPtrArray *visible, guint keep,
                guint32 seed, bool *is_chosen, cJSON *record, GError **error)
{
	bool needs_tree = choice->model != NULL && severity_model_needs_tree(choice->model);
	g_autoptr(Mask) mask = needs_tree ? mask_of_controls(findings) : NULL;
	g_autoptr(Profiles) profiles = appearance_profiles_new(visible->len);
	g_autofree double(*chances)[LEVELS] = g_malloc0_n(visible->len + 1, sizeof *chances);
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	double reached[LEVELS];

	for (guint i = 0; i < visible->len; i++) {
		if (!look_at(&(Looks){ choice->model, mask, profiles, chances }, i, visible->pdata[i], error))
			return false;
	}
	if (choice->varies)
		return picking_vary(profiles, keep, random, is_chosen, error);

	picking_match_target((const double(*)[LEVELS])chances, visible->len, choice->target, keep, is_chosen,
	                     reached);
	cJSON_AddItemToObject(record, "target", cJSON_CreateDoubleArray(choice->target, LEVELS));
	cJSON_AddItemToObject(record, "predicted", cJSON_CreateDoubleArray(reached, LEVELS));
	cJSON_AddBoolToObject(record, "model_simulated", choice->model->simulated);
	return true;
}

bool
choice_apply(const Choice *choice, const GPtrArray *findings, const GPtrArray *visible, guint keep,
             guint32 seed, cJSON *record, GError **error)
{
	g_autofree bool *is_chosen = g_new0(bool, visible->len + 1);
	g_autofree guint *order = random_order(visible->len, seed, "keep");

	cJSON_AddStringToObject(record, "method",
	                        is_random(choice) ? "random"
	                        : choice->varies  ? "varied"
	                                          : "target");
	for (guint i = 0; is_random(choice) && i < MIN(keep, visible->len); i++)
		is_chosen[order[i]] = true;
	if (!is_random(choice) &&
	    !choose_by_looks(choice, findings, visible, keep, seed, is_chosen, record, error))
		return false;
	for (guint i = 0; i < visible->len; i++)
		((Finding *)visible->pdata[i])->is_kept = is_chosen[i];
	return true;
}
