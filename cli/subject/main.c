/* flinch-subject: the lab's commands that run a subject application. `flinch lab` hands them over. */
#include "cli/lab/severity.h"
#include "cli/menu.h"
#include "cli/subject/commands.h"

static const MenuEntry COMMANDS[] = {
	{ "replay", NULL, replay_main },
	{ "mutate", NULL, mutate_main },
	{ "build", NULL, build_main },
	{ "capture", NULL, capture_main },
	{ "columns", NULL, columns_main },
	{ "predict", NULL, predict_main },
	{ NULL },
};

int
main(int argc, char **argv)
{
	return menu_run(&(Menu){ .words = "flinch lab", .entries = COMMANDS }, argc, argv);
}
