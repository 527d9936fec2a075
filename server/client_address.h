/* Where a request comes from, as far as that can be trusted. */
#pragma once

/*
 * The sender's IPv4 address, or the /56 around an IPv6 one, since a household gets that many. `forwarded_for`
 * is the header or NULL. It is read from its last entry backwards, as long as each entry was added by one of
 * `proxies`, which are addresses or ranges such as 10.0.0.0/8.
 */
char *client_network(const char *peer, const char *forwarded_for, char *const *proxies);
