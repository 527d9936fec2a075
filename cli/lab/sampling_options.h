/* The options that say which mutants may be sampled. */
#pragma once

#include "lab/faults/mutate/mutant_sampler.h"

/* A copy of the options, followed by --seed, --operators, --coverage and --all-lines. */
GOptionEntry *with_sampling_options(const GOptionEntry *options);

MutantSampler *sampler_from_options(const Replay *replay, GError **error);
