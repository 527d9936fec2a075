#include "base/text.h"
#include "cli/lab/commands.h"
#include "cli/lab/subject_options.h"
#include "lab/faults/replay/record.h"

static const ResultTable SESSIONS = {
	.name = "sessions",
	.caption = "Sessions",
	.columns =
	    (const Column[]){
	        { "Session", "session", SHOW_TEXT, "session" },
	        { "Steps", "steps", SHOW_NUMBER, "steps", FORMAT_COUNT },
	        { "Status 400 or more", "errors", SHOW_NUMBER, "errors", FORMAT_COUNT },
	        { "No answer", "unanswered", SHOW_NUMBER, "unanswered", FORMAT_COUNT },
	        { "Seconds", "seconds", SHOW_NUMBER, "seconds", FORMAT_TWO },
	        { NULL },
	    },
	.list = "sessions",
	.most_printed = 50,
};

static bool
seed_fault(Replay *replay, const char *path, GError **error)
{
	g_autoptr(GBytes) patch = text_load(path, SUBJECT_PATCH_MOST_BYTES, error);

	return patch != NULL && replay_set_fault(replay, patch, error);
}

bool
replay_main(int argc, char **argv, GError **error)
{
	g_autofree char *out = NULL;
	g_autofree char *patch = NULL;
	g_autofree char *coverage = NULL;
	const GOptionEntry options[] = {
		{ "out", 0, 0, G_OPTION_ARG_FILENAME, &out, "Write the pages and responses.csv here", "DIR" },
		{ "fault", 0, 0, G_OPTION_ARG_FILENAME, &patch, "Seed the fault of this patch file first", "PATCH" },
		{ "coverage", 0, 0, G_OPTION_ARG_FILENAME, &coverage, "Write an lcov file for each session here",
		  "DIR" },
		{ NULL },
	};
	const CommandSyntax syntax = {
		"SUBJECT",
		"Starts a scratch copy of the subject application, and replays its user sessions.",
		"flinch lab replay shop/subject.json --only checkout,search --out clean",
		options,
		subject_options(),
	};

	if (!command_parse(&syntax, argc, argv, error))
		return false;

	g_autoptr(Subject) subject = subject_from_options(argv[1], out, error);
	if (subject == NULL || (coverage != NULL && !subject_check_output(subject, coverage, error)))
		return false;

	g_autoptr(Replay) replay = replay_from_options(subject, error);
	return replay != NULL && (patch == NULL || seed_fault(replay, patch, error)) &&
	       print_subject_result("replay", record_replay(replay, out, coverage, error), &SESSIONS, error);
}
