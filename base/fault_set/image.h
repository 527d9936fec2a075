/* Checks a screenshot's header, dimensions and container structure, without decoding it. */
#pragma once

#include "base/error.h"

typedef struct {
	const char *media_type; /* image/png, image/jpeg or image/webp */
	guint width;
	guint height;
} ImageInfo;

#define IMAGE_MOST_SIDE 32767
#define IMAGE_MOST_MEGAPIXELS 100

/* The error's message is meant to follow the file's name: "is cut short. ..." */
bool image_inspect(GBytes *content, ImageInfo *info, GError **error);
