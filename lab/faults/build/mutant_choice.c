#include "lab/faults/build/mutant_choice.h"

#include "base/json_path.h"
#include "base/text.h"
#include "lab/faults/build/checkpoint.h"
#include "lab/faults/capture/item_capture.h"
#include "lab/oracles/oracle/mask.h"
#include "lab/severity/appearance/appearance.h"
#include "lab/severity/appearance/fault_selection.h"

#define MOST_SCREENSHOT_BYTES (64 << 20)

/* What is measured of the visible mutants' pages. */
typedef struct {
	const SeverityModel *model; /* NULL to leave the chances out */
	Mask *mask;                 /* NULL to leave out the columns tree_* */
	Profiles *profiles;
	double (*chances)[MOST_LEVELS];
} Measurements;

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
mutant_choice_read(MutantChoice *choice, const char *model, const char *target, bool varies, GError **error)
{
	*choice = (MutantChoice){ .varies = varies };
	if ((model == NULL) != (target == NULL))
		return error_set(
		    error, ERROR_USAGE,
		    "--model and --target go together, as in: --model model.json --target 10,20,30,25,15");
	if (model == NULL)
		return true;
	if (varies)
		return error_set(error, ERROR_USAGE, "Choose the mutants either by --target or by --varied.");
	return (choice->model = severity_model_load(model, error)) != NULL &&
	       fault_selection_parse_target(target, choice->model->scale, choice->target, error) &&
	       check_model(choice->model, model, error);
}

void
mutant_choice_clear(MutantChoice *choice)
{
	g_clear_pointer(&choice->model, severity_model_free);
}

static bool
is_random(const MutantChoice *choice)
{
	return choice->model == NULL && !choice->varies;
}

guint
mutant_choice_count_needed(const MutantChoice *choice, guint keep)
{
	return is_random(choice) ? keep : MIN((guint64)keep * CANDIDATES_PER_KEPT, G_MAXUINT);
}

static BrightnessGrid *
load_grid(const Candidate *candidate, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(candidate->folder, name, NULL);
	g_autoptr(GBytes) image = text_load(path, MOST_SCREENSHOT_BYTES, error);
	BrightnessGrid *grid = image != NULL ? brightness_grid_new(image, error) : NULL;

	if (image != NULL && grid == NULL)
		g_prefix_error(error, "%s ", path);
	return grid;
}

/* NULL if it cannot be parsed, as when a mutant prints without end. Then only the screenshot is used. */
static Page *
load_page(const Candidate *candidate, const char *name)
{
	g_autofree char *path = g_build_filename(candidate->folder, name, NULL);

	return page_load(path, NULL);
}

static Mask *
mask_of_controls(const GPtrArray *candidates)
{
	Mask *mask = mask_new();

	for (guint i = 0; i < candidates->len; i++) {
		const Candidate *candidate = candidates->pdata[i];
		g_autoptr(Page) next = candidate->fault == NULL ? load_page(candidate, "next.html") : NULL;
		g_autoptr(Page) expected = next != NULL ? load_page(candidate, "expected.html") : NULL;

		if (expected != NULL)
			mask_learn(mask, expected, next);
	}
	return mask;
}

static bool
measure_mutant(const Measurements *measurements, guint index, const Candidate *candidate, GError **error)
{
	g_autoptr(BrightnessGrid) current = load_grid(candidate, CURRENT_PNG, error);
	g_autoptr(BrightnessGrid) next = current != NULL ? load_grid(candidate, "next.png", error) : NULL;
	g_autoptr(BrightnessGrid) expected = next != NULL ? load_grid(candidate, "expected.png", error) : NULL;
	g_autoptr(Page) next_page = load_page(candidate, "next.html"),
	                expected_page = load_page(candidate, "expected.html");
	g_autoptr(cJSON) item = cJSON_CreateObject();
	Appearance appearance = { current, next, expected, next_page, expected_page };
	Prediction prediction;

	if (expected == NULL)
		return false;
	appearance_profile(&appearance, profiles_row(measurements->profiles, index));
	if (measurements->model == NULL)
		return true;
	json_set_text(item, "item", candidate->name);
	appearance_add_columns(&appearance, item);
	if (measurements->mask != NULL)
		appearance_add_tree_columns(&appearance, measurements->mask, item);
	if (!severity_model_predict(measurements->model, item, &prediction, error))
		return false;
	memcpy(measurements->chances[index], prediction.chances, sizeof prediction.chances);
	return true;
}

static bool
choose_by_appearance(const MutantChoice *choice, const GPtrArray *candidates, const GPtrArray *visible,
                     guint keep, guint32 seed, bool *is_chosen, cJSON *record, GError **error)
{
	bool needs_tree = choice->model != NULL && severity_model_needs_tree(choice->model);
	g_autoptr(Mask) mask = needs_tree ? mask_of_controls(candidates) : NULL;
	g_autoptr(Profiles) profiles = appearance_profiles_new(visible->len);
	g_autofree double(*chances)[MOST_LEVELS] = g_malloc0_n(visible->len + 1, sizeof *chances);
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	double reached[MOST_LEVELS];

	for (guint i = 0; i < visible->len; i++) {
		if (!measure_mutant(&(Measurements){ choice->model, mask, profiles, chances }, i, visible->pdata[i],
		                    error))
			return false;
	}
	if (choice->varies)
		return fault_selection_vary(profiles, keep, random, is_chosen, error);

	fault_selection_match_target((const double(*)[MOST_LEVELS])chances, visible->len, choice->target, keep,
	                             is_chosen, reached);
	severity_model_add_scale(choice->model, record);
	cJSON_AddItemToObject(record, "target",
	                      cJSON_CreateDoubleArray(choice->target, scale_levels(choice->model->scale)));
	cJSON_AddItemToObject(record, "predicted",
	                      cJSON_CreateDoubleArray(reached, scale_levels(choice->model->scale)));
	cJSON_AddBoolToObject(record, "model_simulated", choice->model->simulated);
	return true;
}

bool
mutant_choice_apply(const MutantChoice *choice, const GPtrArray *candidates, const GPtrArray *visible,
                    guint keep, guint32 seed, cJSON *record, GError **error)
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
	    !choose_by_appearance(choice, candidates, visible, keep, seed, is_chosen, record, error))
		return false;
	for (guint i = 0; i < visible->len; i++)
		((Candidate *)visible->pdata[i])->is_kept = is_chosen[i];
	return true;
}
