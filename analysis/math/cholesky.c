#include "analysis/math/cholesky.h"

#include <glib.h>

/* LAPACKE would load a second, threaded BLAS. The last argument is Fortran's length of `triangle`. */
void dpotrf_(const char *triangle, const int *size, double *matrix, const int *stride, int *info, size_t);
void dpotri_(const char *triangle, const int *size, double *matrix, const int *stride, int *info, size_t);
void dtrsv_(const char *triangle, const char *transpose, const char *unit, const int *size,
            const double *matrix, const int *stride, double *vector, const int *step, size_t, size_t, size_t);

/* The serial OpenBLAS starts no threads, so it survives a fork, but it hands out its buffers unlocked. */
G_LOCK_DEFINE_STATIC(blas);

bool
cholesky_factor(double *matrix, int size)
{
	int info;

	G_LOCK(blas);
	dpotrf_("L", &size, matrix, &size, &info, 1);
	G_UNLOCK(blas);
	return info == 0;
}

void
cholesky_invert(double *factor, int size)
{
	int info;

	G_LOCK(blas);
	dpotri_("L", &size, factor, &size, &info, 1);
	G_UNLOCK(blas);
}

bool
cholesky_solve(double *matrix, int size, double *right, int columns, int stride)
{
	const int step = 1;

	if (!cholesky_factor(matrix, size))
		return false;
	G_LOCK(blas);
	for (int column = 0; column < columns; column++, right += stride) {
		dtrsv_("L", "N", "N", &size, matrix, &size, right, &step, 1, 1, 1);
		dtrsv_("L", "T", "N", &size, matrix, &size, right, &step, 1, 1, 1);
	}
	G_UNLOCK(blas);
	return true;
}
