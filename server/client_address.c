#include "server/client_address.h"

#include <gio/gio.h>
#include <netinet/in.h>
#include <stdbool.h>

#define IPV6_NETWORK_BYTES 7

/* Some proxies add the port, and a socket for both families gives IPv4 addresses in IPv6 form. */
static GInetAddress *
parse_address(const char *text)
{
	g_autoptr(GSocketConnectable) parsed = g_network_address_parse(text, 0, NULL);
	g_autoptr(GInetAddress) address =
	    parsed != NULL
	        ? g_inet_address_new_from_string(g_network_address_get_hostname(G_NETWORK_ADDRESS(parsed)))
	        : NULL;

	if (address != NULL && g_inet_address_get_family(address) == G_SOCKET_FAMILY_IPV6 &&
	    IN6_IS_ADDR_V4MAPPED(g_inet_address_to_bytes(address)))
		return g_inet_address_new_from_bytes(g_inet_address_to_bytes(address) + 12, G_SOCKET_FAMILY_IPV4);
	return g_steal_pointer(&address);
}

static bool
is_proxy(GInetAddress *address, char *const *proxies)
{
	for (; *proxies != NULL; proxies++) {
		g_autoptr(GInetAddressMask) range = g_inet_address_mask_new_from_string(*proxies, NULL);

		if (g_inet_address_mask_matches(range, address))
			return true;
	}
	return false;
}

static char *
network_of(GInetAddress *address)
{
	guint8 bytes[sizeof(struct in6_addr)] = { 0 };

	if (g_inet_address_get_family(address) == G_SOCKET_FAMILY_IPV4)
		return g_inet_address_to_string(address);
	memcpy(bytes, g_inet_address_to_bytes(address), IPV6_NETWORK_BYTES);

	g_autoptr(GInetAddress) network = g_inet_address_new_from_bytes(bytes, G_SOCKET_FAMILY_IPV6);
	return g_inet_address_to_string(network);
}

char *
client_network(const char *peer, const char *forwarded_for, char *const *proxies)
{
	g_auto(GStrv) hops = g_strsplit(forwarded_for != NULL ? forwarded_for : "", ",", -1);
	g_autoptr(GInetAddress) sender = parse_address(peer);

	for (guint i = g_strv_length(hops); i > 0 && is_proxy(sender, proxies); i--) {
		g_autoptr(GInetAddress) earlier = parse_address(g_strstrip(hops[i - 1]));

		if (earlier == NULL)
			break;
		g_set_object(&sender, earlier);
	}
	return network_of(sender);
}
