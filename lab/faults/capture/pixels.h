/* Whether two screenshots differ visibly, apart from noise: what varies on the correct page too. */
#pragma once

#include "base/error.h"

#define PIXELS_LEAST_CONTRAST 24 /* of 255, in any channel */
#define PIXELS_LEAST_CHANGED 8

typedef struct Noise Noise;

Noise *noise_new(void);
void noise_free(Noise *noise);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Noise, noise_free)

/* Marks as noise the area around each pixel in which the two PNGs differ. Returns their number. */
guint noise_learn(Noise *noise, GBytes *first, GBytes *second);

/* The number of pixels outside the noise that differ. One that only the longer page has differs. */
guint pixels_changed(const Noise *noise, GBytes *first, GBytes *second);
