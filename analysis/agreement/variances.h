/* The variances of rating = mean + item + rater + error. */
#pragma once

typedef struct {
	double item, rater, residual;
} Variances;
