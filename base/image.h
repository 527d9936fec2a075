/* Checks a screenshot's header, dimensions and container structure, without decoding it. */
#pragma once

#include "base/error.h"

typedef struct {
	const char *media_type; /* image/png, image/jpeg or image/webp */
	guint width;
	guint height;
} ImageInfo;

bool image_inspect(GBytes *content, ImageInfo *info, GError **error);
