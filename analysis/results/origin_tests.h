/*
 * The classical tests over all origins at once, on the items' means, for comparing with other programs. They
 * take the items for independent, so no verdict rests on them and the report prints no p of theirs.
 */
#pragma once

#include "analysis/agreement/model.h"
#include "analysis/dataset.h"

typedef struct {
	const char *why_no_kruskal;
	double h, df, p;

	const char *why_no_anova;
	AnovaTerm origin, application, interaction, residual;
} OriginTests;

OriginTests origin_tests_of(const Dataset *data);

extern const char TOO_FEW_ORIGINS[];
