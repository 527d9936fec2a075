#include "base/error.h"

G_DEFINE_QUARK(flinch_error, flinch_error)

bool
error_set(GError **error, ErrorCode code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error, g_error_new_valist(FLINCH_ERROR, code, format, arguments));
	va_end(arguments);
	return false;
}
