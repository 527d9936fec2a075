/* flinch-subject: the lab's commands that run a subject application. `flinch lab` hands them over. */
#include "cli/menu.h"

static const MenuEntry COMMANDS[] = {
	{ NULL },
};

int
main(int argc, char **argv)
{
	return menu_run(&(Menu){ .words = "flinch lab", .entries = COMMANDS }, argc, argv);
}
