#include "lab/oracles/oracle/frame.h"
#include "lab/oracles/learned/features.h"
#include "lab/oracles/oracle/token.h"

#define BASE64_SIGNS "+/="

/* A hole that has held one of these may hold any before it. */
typedef enum {
	A_NUMBER,
	WORDS,
	AN_ERROR,
	NOTHING,
} Filling;

struct Frame {
	char *sample;
	bool *varies; /* for each byte of the sample */
	GStrv fixed;  /* a hole lies between each two */
	Filling most;
};

Frame *
frame_new(const char *text)
{
	Frame frame = { g_strdup(text), g_new0(bool, strlen(text) + 1),
		            g_strdupv((char *[]){ (char *)text, NULL }) };

	return g_memdup2(&frame, sizeof frame);
}

void
frame_free(Frame *frame)
{
	g_free(frame->sample);
	g_free(frame->varies);
	g_strfreev(frame->fixed);
	g_free(frame);
}

static Filling
filling_of(const char *start, size_t length)
{
	g_autofree char *text = g_ascii_strdown(start, length);

	if (text[strspn(text, " \t\r\n.,+-")] == '\0')
		return NOTHING;
	if (text[strspn(text, "0123456789 .,+-")] == '\0')
		return A_NUMBER;
	for (const char *const *word = ERROR_WORDS; *word != NULL; word++)
		if (strstr(text, *word) != NULL)
			return AN_ERROR;
	return WORDS;
}

/* Whether a word goes on after this byte. 1,204.5 is one, and Chinese sets no space beside a number. */
static bool
goes_on(const char *at)
{
	if (g_ascii_isdigit(at[0]) && (at[1] == '.' || at[1] == ','))
		return g_ascii_isdigit(at[2]);
	if (g_ascii_isdigit(at[0]) || g_ascii_isdigit(at[1]))
		return (guchar)at[0] < 0x80 && (guchar)at[1] < 0x80 && is_in_word(at[1]);
	return is_in_word(at[1]);
}

/* A word, or one byte that is in none. */
static size_t
piece_length(const char *text)
{
	size_t length = 1;

	while (is_in_word(*text) && goes_on(text + length - 1))
		length++;
	return length;
}

static bool
have_one_pattern(const char *a, const char *b)
{
	for (; *a != '\0' && *b != '\0'; a += piece_length(a), b += piece_length(b))
		if (*a != *b && !(is_in_word(*a) && is_in_word(*b)))
			return false;
	return *a == *b;
}

static void
open_hole(Frame *frame, const char *old, size_t old_length, const char *new, size_t new_length)
{
	Filling fillings[] = { filling_of(old, old_length), filling_of(new, new_length) };

	memset(frame->varies + (old - frame->sample), true, old_length);
	for (size_t i = 0; i < G_N_ELEMENTS(fillings); i++)
		frame->most = MAX(frame->most, fillings[i] == NOTHING ? A_NUMBER : fillings[i]);
}

static void
widen_by_words(Frame *frame, const char *text)
{
	for (const char *old = frame->sample; *old != '\0';) {
		size_t old_length = piece_length(old), length = piece_length(text);

		if (old_length != length || memcmp(old, text, length) != 0)
			open_hole(frame, old, old_length, text, length);
		old += old_length;
		text += length;
	}
}

static bool
may_vary(char c)
{
	return is_in_word(c) || strchr(".," BASE64_SIGNS, c) != NULL;
}

/* One hole, between the words that both texts start and end with. */
static void
widen_middle(Frame *frame, const char *text)
{
	const char *old = frame->sample;
	size_t old_length = strlen(old), length = strlen(text), before = 0, after = 0;

	while (old[before] != '\0' && old[before] == text[before])
		before++;
	while (before > 0 && text[before - 1] != '=' && may_vary(text[before - 1]))
		before--;
	while (before + after < MIN(old_length, length) &&
	       old[old_length - after - 1] == text[length - after - 1])
		after++;
	while (after > 0 && may_vary(text[length - after]))
		after--;
	open_hole(frame, old + before, old_length - before - after, text + before, length - before - after);
}

static bool
has_word(const char *text)
{
	while (*text != '\0' && !is_in_word(*text))
		text++;
	return *text != '\0';
}

/* Two holes with no word between them are one, since the signs in a random token agree by chance. */
static void
find_fixed(Frame *frame)
{
	g_autoptr(GStrvBuilder) fixed = g_strv_builder_new();

	for (size_t start = 0, end = 0;; start = end) {
		while (frame->sample[end] != '\0' && !frame->varies[end])
			end++;

		g_autofree char *text = g_strndup(frame->sample + start, end - start);
		if (start == 0 || frame->sample[end] == '\0' || has_word(text))
			g_strv_builder_add(fixed, text);
		else if (text[strspn(text, " .,+")] != '\0')
			frame->most = MAX(frame->most, WORDS);
		if (frame->sample[end] == '\0')
			break;
		while (frame->varies[end])
			end++;
	}
	g_strfreev(frame->fixed);
	frame->fixed = g_strv_builder_end(fixed);
}

void
frame_widen(Frame *frame, const char *text)
{
	if (have_one_pattern(frame->sample, text))
		widen_by_words(frame, text);
	else
		widen_middle(frame, text);
	find_fixed(frame);
}

/* Where the hole at the start of `text` ends, or NULL. */
static const char *
hole_end(const char *text, const char *fixed, bool is_last)
{
	if (*text == '\0')
		return NULL;
	if (is_last)
		return g_str_has_suffix(text, fixed) ? text + strlen(text) - strlen(fixed) : NULL;
	return strstr(text + 1, fixed);
}

char *
frame_fill(const Frame *frame, const char *text, const char *mark)
{
	if (frame->fixed[1] == NULL || !g_str_has_prefix(text, frame->fixed[0]))
		return NULL;
	text += strlen(frame->fixed[0]);
	for (char **fixed = frame->fixed + 1; *fixed != NULL; fixed++) {
		const char *end = hole_end(text, *fixed, fixed[1] == NULL);

		if (end == NULL || filling_of(text, end - text) > frame->most)
			return NULL;
		text = end + strlen(*fixed);
	}
	return g_strjoinv(mark, frame->fixed);
}

bool
frame_is_bare(const Frame *frame)
{
	for (char **fixed = frame->fixed; *fixed != NULL; fixed++)
		if (has_word(*fixed))
			return false;
	return true;
}
