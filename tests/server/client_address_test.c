/* X-Forwarded-For is believed only as far as our own proxies wrote it. */
#include "server/client_address.h"

#include <glib.h>

static void
test_only_proxies_are_believed(void)
{
	static const struct {
		const char *peer, *forwarded_for, *network;
	} CASES[] = {
		{ "192.0.2.1", "198.51.100.7", "192.0.2.1" },
		{ "10.0.0.1", NULL, "10.0.0.1" },
		{ "10.0.0.1", "198.51.100.7", "198.51.100.7" },
		{ "10.0.0.1", "203.0.113.9, 198.51.100.7", "198.51.100.7" },
		{ "10.0.0.1", "203.0.113.9, 198.51.100.7, 10.0.0.2", "198.51.100.7" },
		{ "10.0.0.1", "203.0.113.9, unknown", "10.0.0.1" },
		{ "::ffff:10.0.0.1", "198.51.100.7:4711", "198.51.100.7" },
		{ "10.0.0.1", "2001:db8:0:1ff::7", "2001:db8:0:100::" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
		g_autofree char *network =
		    client_network(CASES[i].peer, CASES[i].forwarded_for, (char *[]){ "10.0.0.0/8", NULL });

		g_assert_cmpstr(network, ==, CASES[i].network);
	}
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/sender/only-proxies-are-believed", test_only_proxies_are_believed);
	return g_test_run();
}
