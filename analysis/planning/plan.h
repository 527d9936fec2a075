/* How many items, ratings and people a study takes, from its assumptions alone. No number here is random. */
#pragma once

#include "analysis/planning/assumptions.h"

#define SECONDS_PER_TRIAL 18 /* 50 trials took 15 minutes in Dobolyi's study */
#define MANY_RATINGS 20      /* of an item; more add next to nothing to a comparison */
#define PLAN_ALTERNATIVES 5
#define CURVE_POINTS 24

/* One way to run the study. */
typedef struct {
	double real, seeded, items; /* `items` counts the controls too */
	double ratings_per_item, ratings;
	double trials, minutes;   /* of a list */
	double finishers, people; /* `people` allows for drop-out */
	double payment, cost;

	double to_differ, to_be_equivalent; /* the two powers */
	double reliability;                 /* ICC(A,k) */
	double item_error;                  /* half the width of the 95% interval of one item's mean */
} Proposal;

/* One that is all 0 says that there is no such way. */
static inline bool
proposal_exists(const Proposal *proposal)
{
	return proposal->ratings_per_item > 0;
}

typedef enum {
	SHORT_OF_NOTHING,
	SHORT_OF_MEANS,        /* the budget or the people */
	SHORT_OF_ITEMS,        /* no number of raters makes up for them */
	SHORT_OF_A_COMPARISON, /* the items cannot be compared at all */
} Shortfall;

typedef struct {
	Proposal points[CURVE_POINTS]; /* by cost */
	guint count;
} CostCurve;

typedef struct {
	Assumptions assumptions; /* with the items, the difference and its margin filled in */
	bool has_items;
	double severe_share, sd; /* of the ratings that it assumes */

	Proposal chosen;
	Shortfall shortfall;
	double smallest_difference; /* that `chosen` finds with the power wanted; NAN if there is none */

	/* These reach the aim, at any cost, and have at least the items at hand. */
	Proposal enough;
	Proposal more_seeded;     /* with no further real faults */
	Proposal wider_margin;    /* with twice the margin for severe ratings, if that saves much */
	Proposal difference_only; /* if that saves much */

	Proposal each_item;                       /* the items at hand, at the target reliability */
	Proposal alternatives[PLAN_ALTERNATIVES]; /* reach the aim with other numbers of ratings an item */
	CostCurve by_items, by_ratings;           /* what more of either would give; one may be empty */
} Plan;

/* Fails if the assumptions contradict each other, or the means pay for no study. Takes about 10 ms. */
bool plan_make(Plan *plan, const Assumptions *assumptions, GError **error);

/* Any design under those assumptions. */
Proposal plan_propose(const Assumptions *assumptions, double real, double seeded, double ratings_per_item);
