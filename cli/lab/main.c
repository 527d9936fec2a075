/* flinch-lab: the lab's commands that only read files. Those that run an application load more libraries. */
#include "cli/menu.h"

static const MenuEntry COMMANDS[] = {
	{ NULL },
};

static const Menu MENU = {
	.words = "flinch lab",
	.about = "The lab makes fault sets from a running web application, and puts the ratings to use.",
	.entries = COMMANDS,
	.more = "Each takes --json.",
};

int
main(int argc, char **argv)
{
	return menu_run(&MENU, argc, argv);
}
