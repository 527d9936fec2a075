#include "server/access.h"

#include "accounts/credential.h"
#include "base/token.h"
#include "server/headers.h"

static bool
is_under(const Request *request, const char *folder)
{
	return g_str_has_prefix(request->path, folder) && strchr("/", request->path[strlen(folder)]) != NULL;
}

bool
request_is_for_api(const Request *request)
{
	return is_under(request, "/api");
}

bool
request_is_for_console(const Request *request)
{
	return is_under(request, CONSOLE_PATH);
}

char *
csrf_token(const char *session)
{
	g_autofree char *purpose = g_strconcat("csrf ", session, NULL);

	return token_hash(purpose);
}

static bool
check_csrf(const Request *request, GError **error)
{
	const char *given = request->method == METHOD_PUT ? request_header(request, "x-csrf-token")
	                                                  : request_field(request, "csrf");
	g_autofree char *expected = request->session != NULL ? csrf_token(request->session) : NULL;

	return secrets_equal(given, expected) ||
	       error_set(
	           error, ERROR_FORBIDDEN,
	           "This form is from an earlier session or from another site, or cookies are off. Go back, reload the page and try again.");
}

static bool
identify(Request *request, GError **error)
{
	if (request_is_for_api(request)) {
		request->account =
		    credential_account(request->db, CREDENTIAL_API,
		                       header_bearer_token(request_header(request, "authorization")), error);
		return request->account != NULL;
	}

	g_autoptr(GError) cause = NULL;
	request->session = request_cookie(request, SESSION_COOKIE);
	request->account = credential_account(request->db, CREDENTIAL_SESSION, request->session, &cause);
	if (cause != NULL && !(request->route->access == ACCESS_GUEST && cause->code == ERROR_UNKNOWN_USER)) {
		g_propagate_error(error, g_steal_pointer(&cause));
		return false;
	}
	return request->method == METHOD_GET || check_csrf(request, error);
}

bool
access_check(Request *request, GError **error)
{
	Access access = request->route->access;

	if (access == ACCESS_PUBLIC)
		return true;
	if (access == ACCESS_UNDECIDED)
		return error_set(error, ERROR_INTERNAL, "The route does not say who may use it.");
	if (!identify(request, error))
		return false;

	db_set_actor(request->db, request->account != NULL ? request->account->email : "a guest");
	if (access == ACCESS_GUEST || access == ACCESS_ACCOUNT)
		return true;

	request->study =
	    member_study(request->db, request->account, request_param(request, "study"), &request->role, error);
	if (request->study == NULL)
		return false;
	return access == ACCESS_VIEWER || request->role == ROLE_OWNER ||
	       error_set(error, ERROR_FORBIDDEN, "Only an owner of this study can do that. You are a viewer.");
}
