/* A running mean and sum of squares about it, by Welford's recurrence. One NAN makes both NAN. */
#pragma once

typedef struct {
	double count, mean, ss;
} Moments;

static inline void
moments_add(Moments *moments, double value)
{
	double before = value - moments->mean;

	moments->mean += before / ++moments->count;
	moments->ss += before * (value - moments->mean);
}
