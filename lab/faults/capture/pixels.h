/* Whether two screenshots differ to the eye, apart from what differs between shots of the correct page. */
#pragma once

#include "base/error.h"

#define PIXELS_LEAST_CONTRAST 24 /* of 255, in any channel */
#define PIXELS_LEAST_CHANGED 8

typedef struct Noise Noise;

Noise *noise_new(void);
void noise_free(Noise *noise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Noise, noise_free)

/* From now on leaves out the surroundings of each pixel in which the two PNGs differ. Returns their number.
 */
guint noise_learn(Noise *noise, GBytes *first, GBytes *second);

/* The number of pixels outside the noise that differ. One that only the longer page has differs. */
guint pixels_changed(const Noise *noise, GBytes *first, GBytes *second);
