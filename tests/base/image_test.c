#include "base/fault_set/image.h"
#include "base/text.h"

#include <zlib.h>

static const struct {
	const char *name, *media_type;
} SAMPLES[] = {
	{ "plain.png", "image/png" },        { "palette.png", "image/png" }, { "baseline.jpg", "image/jpeg" },
	{ "progressive.jpg", "image/jpeg" }, { "lossy.webp", "image/webp" }, { "lossless.webp", "image/webp" },
	{ "alpha.webp", "image/webp" },
};

static GByteArray *
sample(const char *name)
{
	g_autofree char *path = g_build_filename("tests/base/images", name, NULL);

	return g_bytes_unref_to_array(text_load(path, 1 << 20, NULL));
}

/* What is wrong with the first `size` bytes, or "". */
static char *
complaint(const GByteArray *image, size_t size, ImageInfo *info)
{
	g_autoptr(GBytes) content = g_bytes_new(image->data, size);
	g_autoptr(GError) error = NULL;

	return g_strdup(image_inspect(content, info, &error) ? "" : error->message);
}

static void
assert_complaint(const GByteArray *image, const char *start)
{
	g_autofree char *message = complaint(image, image->len, &(ImageInfo){ 0 });

	g_assert_true(g_str_has_prefix(message, start));
}

static void
test_only_whole_images_pass(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
		g_autoptr(GByteArray) image = sample(SAMPLES[i].name);
		ImageInfo info = { 0 };

		for (size_t size = 0; size <= image->len; size++) {
			g_autofree char *message = complaint(image, size, &info);

			g_assert_cmpint(*message == '\0', ==, size == image->len);
		}
		g_assert_cmpstr(info.media_type, ==, SAMPLES[i].media_type);
		g_assert_cmpuint(info.width, ==, 24);
		g_assert_cmpuint(info.height, ==, 16);
	}
}

static void
test_changed_bytes(void)
{
	for (size_t i = 0; i < G_N_ELEMENTS(SAMPLES); i++) {
		g_autoptr(GByteArray) image = sample(SAMPLES[i].name);

		for (guint bit = 0; bit < image->len * 8; bit++) {
			ImageInfo info = { 0 };

			image->data[bit / 8] ^= 1 << bit % 8;
			g_autofree char *message = complaint(image, image->len, &info);
			image->data[bit / 8] ^= 1 << bit % 8;

			if (g_str_has_suffix(SAMPLES[i].name, ".png")) /* checksums cover all of a PNG */
				g_assert_cmpstr(message, !=, "");
			g_assert_cmpuint(MAX(info.width, info.height), <=, IMAGE_MOST_SIDE);
		}
	}
}

static void
test_huge_dimensions(void)
{
	g_autoptr(GByteArray) image = sample("plain.png");
	guint32 side = GUINT32_TO_BE(20000);

	memcpy(image->data + 16, &side, 4);
	memcpy(image->data + 20, &side, 4);

	guint32 checksum = GUINT32_TO_BE(crc32(0, image->data + 12, 17));
	memcpy(image->data + 29, &checksum, 4);
	assert_complaint(image, "is 20000 by 20000 pixels. The limit is");
}

static void
test_other_formats(void)
{
	g_autoptr(GByteArray) image = sample("baseline.jpg");
	guchar *frame = memmem(image->data, image->len, "\xFF\xC0", 2);

	frame[1] = 0xC9; /* arithmetic coding */
	assert_complaint(image, "is a kind of JPEG that browsers do not show");
	image->data[0] = '<';
	assert_complaint(image, "is not a PNG, JPEG or WebP image");
}

int
main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/image/only-whole-images-pass", test_only_whole_images_pass);
	g_test_add_func("/image/changed-bytes", test_changed_bytes);
	g_test_add_func("/image/huge-dimensions", test_huge_dimensions);
	g_test_add_func("/image/other-formats", test_other_formats);
	return g_test_run();
}
