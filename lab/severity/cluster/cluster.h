/* Groups failures by their profiles, from the choice of features to the result. */
#pragma once

#include "lab/result/result.h"
#include "lab/severity/cluster/causes.h"

typedef struct {
	Metric metric;
	guint clusters; /* 0 to choose by Calinski-Harabasz */
	guint most_splits;
	bool keeps_all_features;
	bool wants_charts;
} ClusterRequest;

Result *cluster_failures(const Profiles *profiles, const ClusterRequest *request, GError **error);
