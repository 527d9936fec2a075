#include "analysis/raters/conduct.h"

#include "analysis/math/numbers.h"

void
conduct_log_clear(void *log)
{
	g_clear_pointer(&((ConductLog *)log)->seconds, g_array_unref);
}

void
conduct_log_time(ConductLog *log, double milliseconds)
{
	if (log->seconds == NULL)
		log->seconds = g_array_new(false, false, sizeof(double));
	g_array_append_vals(log->seconds, &(double){ milliseconds / 1000 }, 1);
}

void
conduct_log_arrival(ConductLog *log, gint64 second)
{
	log->first = log->untimed == 0 ? second : MIN(log->first, second);
	log->last = log->untimed == 0 ? second : MAX(log->last, second);
	log->untimed++;
}

Conduct
conduct_of(const ConductLog *log, const char *rater)
{
	Conduct conduct = log->counts;

	conduct.rater = rater;
	if (log->seconds != NULL && log->seconds->len >= log->untimed)
		conduct.seconds = median_of((double *)log->seconds->data, log->seconds->len);
	else
		conduct.seconds = ratio(log->last - log->first, log->untimed - 1.0);
	return conduct;
}
