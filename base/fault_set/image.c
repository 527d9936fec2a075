#include "base/fault_set/image.h"

#include <zlib.h>

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* What is left to read. */
typedef struct {
	const guchar *at;
	size_t left;
} Span;

typedef enum {
	VALID,
	TRUNCATED,
	DAMAGED,
	UNSUPPORTED_CODING,
} ImageState;

/* The next `count` bytes, or NULL if the span ends before. */
static const guchar *
take(Span *span, size_t count)
{
	const guchar *bytes = span->at;

	if (count > span->left)
		return NULL;
	span->at += count;
	span->left -= count;
	return bytes;
}

static guint32
big_endian(const guchar *bytes, int count)
{
	guint32 value = 0;

	for (int i = 0; i < count; i++)
		value = value << 8 | bytes[i];
	return value;
}

static guint32
little_endian(const guchar *bytes, int count)
{
	guint32 value = 0;

	while (count-- > 0)
		value = value << 8 | bytes[count];
	return value;
}

static bool
is_tag(const guchar *bytes, const char *tag)
{
	return memcmp(bytes, tag, strlen(tag)) == 0;
}

static bool
read_png_header(const guchar *data, size_t size, ImageInfo *info)
{
	/* For each colour type, the sum of the bit depths that it allows. */
	static const guchar DEPTHS[] = { 31, 0, 24, 15, 24, 0, 24 };

	if (size != 13)
		return false;
	info->width = big_endian(data, 4);
	info->height = big_endian(data + 4, 4);

	guint depth = data[8];
	return data[9] < sizeof DEPTHS && (depth & (depth - 1)) == 0 && (DEPTHS[data[9]] & depth) != 0 &&
	       data[10] == 0 && data[11] == 0 && data[12] <= 1;
}

/* Chunks of length, type, data and checksum: IHDR first, pixels in IDAT, IEND last. */
static ImageState
inspect_png(Span span, ImageInfo *info)
{
	bool has_pixels = false;

	take(&span, strlen(PNG_SIGNATURE));
	for (bool first = true;; first = false) {
		const guchar *head = take(&span, 8);
		size_t size = head != NULL ? big_endian(head, 4) : 0;
		const guchar *data = head != NULL ? take(&span, size + 4) : NULL;

		if (data == NULL)
			return TRUNCATED;

		const guchar *type = head + 4;
		if (crc32_z(0, type, size + 4) != big_endian(data + size, 4) || first != is_tag(type, "IHDR"))
			return DAMAGED;
		if (first && !read_png_header(data, size, info))
			return DAMAGED;
		if (is_tag(type, "IEND"))
			return has_pixels ? VALID : DAMAGED;
		has_pixels |= is_tag(type, "IDAT") && size > 0;
	}
}

enum {
	JPEG_FIRST_FRAME = 0xC0,
	JPEG_PROGRESSIVE_FRAME = 0xC2,
	JPEG_HUFFMAN_TABLE = 0xC4,
	JPEG_LAST_FRAME = 0xCF,
	JPEG_FIRST_RESTART = 0xD0,
	JPEG_LAST_RESTART = 0xD7,
	JPEG_END = 0xD9,
	JPEG_SCAN = 0xDA,
};

/* Passes over coded pixels, with their stuffed zeros and restarts, to the next marker. -1 at the file's end.
 */
static int
next_jpeg_marker(Span *span)
{
	for (;;) {
		const guchar *mark = memchr(span->at, 0xFF, span->left);

		if (mark == NULL || take(span, mark + 1 - span->at) == NULL || span->left == 0)
			return -1;

		int marker = *span->at;
		if (marker != 0 && marker != 0xFF && (marker < JPEG_FIRST_RESTART || marker > JPEG_LAST_RESTART))
			return *take(span, 1);
	}
}

/* Segments of marker, length and data: a frame with the dimensions, one scan or more, and the end. */
static ImageState
inspect_jpeg(Span span, ImageInfo *info)
{
	bool has_scan = false;

	take(&span, 2);
	for (int marker; (marker = next_jpeg_marker(&span)) != JPEG_END;) {
		const guchar *head = marker >= 0 ? take(&span, 2) : NULL;
		size_t size = head != NULL ? MAX(big_endian(head, 2), 2) - 2 : 0;
		const guchar *data = head != NULL ? take(&span, size) : NULL;

		if (data == NULL)
			return TRUNCATED;
		if (marker >= JPEG_FIRST_FRAME && marker <= JPEG_LAST_FRAME && marker != JPEG_HUFFMAN_TABLE) {
			if (size > 0 && (marker > JPEG_PROGRESSIVE_FRAME || data[0] != 8))
				return UNSUPPORTED_CODING;
			if (size < 6 || info->width != 0)
				return DAMAGED;
			info->height = big_endian(data + 1, 2);
			info->width = big_endian(data + 3, 2);
		}
		has_scan |= marker == JPEG_SCAN && info->width != 0;
	}
	return has_scan ? VALID : DAMAGED;
}

/* The dimensions in a chunk of pixels, lossy or lossless. */
static bool
read_webp_pixels(const guchar *type, const guchar *data, size_t size, ImageInfo *pixels)
{
	if (is_tag(type, "VP8 ") && size > 10 && is_tag(data + 3, "\x9D\x01\x2A")) {
		pixels->width = little_endian(data + 6, 2) & 0x3FFF;
		pixels->height = little_endian(data + 8, 2) & 0x3FFF;
		return true;
	}
	if (is_tag(type, "VP8L") && size > 5 && data[0] == 0x2F) {
		pixels->width = (little_endian(data + 1, 4) & 0x3FFF) + 1;
		pixels->height = (little_endian(data + 1, 4) >> 14 & 0x3FFF) + 1;
		return true;
	}
	return false;
}

/* A RIFF file, whose chunks of type, length and data hold an optional canvas and then pixels or frames. */
static ImageState
inspect_webp(Span span, ImageInfo *info)
{
	size_t declared = (size_t)little_endian(span.at + 4, 4) + 8;
	bool has_pixels = false;

	if (declared > span.left)
		return TRUNCATED;
	span.left = declared;
	if (take(&span, 12) == NULL)
		return DAMAGED;
	while (span.left > 0) {
		const guchar *type = take(&span, 8);
		size_t size = type != NULL ? little_endian(type + 4, 4) : 0;
		const guchar *data = type != NULL ? take(&span, size) : NULL;
		ImageInfo pixels = *info;

		if (data == NULL)
			return DAMAGED;
		take(&span, size % 2);
		if (is_tag(type, "VP8X") && size >= 10 && info->width == 0) {
			info->width = little_endian(data + 4, 3) + 1;
			info->height = little_endian(data + 7, 3) + 1;
		} else if (read_webp_pixels(type, data, size, &pixels) || is_tag(type, "ANMF")) {
			if (info->width != 0 && (pixels.width != info->width || pixels.height != info->height))
				return DAMAGED;
			*info = pixels;
			has_pixels = true;
		}
	}
	return has_pixels ? VALID : DAMAGED;
}

bool
image_inspect(GBytes *content, ImageInfo *info, GError **error)
{
	Span span = { 0 };
	ImageInfo found = { 0 };
	ImageState state;

	span.at = g_bytes_get_data(content, &span.left);
	if (span.left == 0)
		return error_set(error, ERROR_INVALID, "is empty. Copy or save it again.");
	if (span.left >= 8 && is_tag(span.at, PNG_SIGNATURE)) {
		found.media_type = "image/png";
		state = inspect_png(span, &found);
	} else if (span.left >= 3 && is_tag(span.at, "\xFF\xD8\xFF")) {
		found.media_type = "image/jpeg";
		state = inspect_jpeg(span, &found);
	} else if (span.left >= 12 && is_tag(span.at, "RIFF") && is_tag(span.at + 8, "WEBP")) {
		found.media_type = "image/webp";
		state = inspect_webp(span, &found);
	} else {
		return error_set(error, ERROR_INVALID, "is not a PNG, JPEG or WebP image. Save it as one of those.");
	}

	if (MAX(found.width, found.height) > IMAGE_MOST_SIDE ||
	    (guint64)found.width * found.height > IMAGE_MOST_MEGAPIXELS * 1000000)
		return error_set(error, ERROR_TOO_LARGE,
		                 "is %u by %u pixels. The limit is %d a side, and %d million in all.", found.width,
		                 found.height, IMAGE_MOST_SIDE, IMAGE_MOST_MEGAPIXELS);
	if (state == TRUNCATED)
		return error_set(error, ERROR_INVALID, "is cut short. Copy or save it again.");
	if (state == UNSUPPORTED_CODING)
		return error_set(error, ERROR_INVALID,
		                 "is a kind of JPEG that browsers do not show. Save it as PNG.");
	if (state == DAMAGED || found.width == 0 || found.height == 0)
		return error_set(error, ERROR_INVALID, "is damaged. Copy or save it again.");
	*info = found;
	return true;
}
