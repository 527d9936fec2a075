/* The verdicts as summary.json, the tables and the templates spell them. Each goes by its enum. */
#pragma once

extern const char *const VERDICT_NAMES[];
extern const char *const DIRECTION_NAMES[];
extern const char *const CLAIM_NAMES[]; /* NULL for CLAIM_UNTESTABLE */
extern const char *const TRUST_NAMES[];
extern const char *const SIZE_NAMES[];
extern const char *const GROUP_ROLE_NAMES[];
extern const char *const RATER_GROUP_KIND_NAMES[];
extern const char *const ASPECT_NAMES[];
