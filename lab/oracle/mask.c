/*
 * Two kinds of rule keep a mask from hiding faults.
 *
 * A token (a date, a time, or a long word with digits) is known by what comes before it, such as "sectok=" in
 * an href. Wherever that comes again, on any page, a token is masked, and anything else is not.
 *
 * Other text that varies, such as a count of visitors, looks like any content. It is masked only at its very
 * place in the tree, only between the words that stayed the same, and only as a number if it was one.
 */
#include "lab/oracle/mask.h"
#include "lab/page/alignment.h"
#include "lab/page/dates.h"
#include "lab/page/hash.h"

#define TOKEN_LEAST_BYTES 8
#define LETTERS_ONLY_LEAST_BYTES 20

struct Mask {
	GHashTable *slots;  /* the kinds of value that hold a token; this spares the others a search */
	GHashTable *tokens; /* their keys */
	GHashTable *frames; /* Frame, by the key of its place */
};

/* What stays the same around text that varies, with every token masked. */
typedef struct {
	char *before, *after;
	bool holds_words;
} Frame;

/* A text or an attribute's value. */
typedef struct {
	const char *text;
	guint64 slot;      /* its kind */
	guint64 place;     /* in the tree */
	const char *block; /* the element around a text, which tells tokens apart that have no word before them */
} Value;

typedef struct {
	const char *start, *end;
	guint64 key;
} Token;

static void
frame_free(gpointer data)
{
	Frame *frame = data;

	g_free(frame->before);
	g_free(frame->after);
	g_free(frame);
}

Mask *
mask_new(void)
{
	Mask *mask = g_new(Mask, 1);

	mask->slots = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	mask->tokens = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	mask->frames = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, frame_free);
	return mask;
}

void
mask_free(Mask *mask)
{
	g_hash_table_unref(mask->slots);
	g_hash_table_unref(mask->tokens);
	g_hash_table_unref(mask->frames);
	g_free(mask);
}

guint
mask_size(const Mask *mask)
{
	return g_hash_table_size(mask->tokens) + g_hash_table_size(mask->frames);
}

static bool
is_in_word(char c)
{
	return g_ascii_isalnum(c) || c == '-' || c == '_' || (guchar)c >= 0x80;
}

/* A number such as 127.0.0.1:8080 is one word. */
static const char *
skip_word(const char *start, bool *is_token)
{
	const char *end = start + date_length(start);
	bool is_date = end > start, has_digit = false, is_ascii = true;

	for (; is_in_word(*end) || (has_digit && (*end == '.' || *end == ':') && g_ascii_isdigit(end[1]));
	     end++) {
		has_digit |= g_ascii_isdigit(*end);
		is_ascii &= (guchar)*end < 0x80;
	}
	*is_token =
	    is_date || (is_ascii && end - start >= (has_digit ? TOKEN_LEAST_BYTES : LETTERS_ONLY_LEAST_BYTES));
	return end;
}

/* Moves on to the next token. Its key is the slot and the text since the start of the word before. */
static bool
next_token(const Value *value, Token *token)
{
	const char *at = token->end ?: value->text, *lead = at;

	while (*at != '\0') {
		bool is_token = false;
		const char *end = is_in_word(*at) ? skip_word(at, &is_token) : at + 1;

		if (is_token) {
			guint64 context =
			    lead < at && is_in_word(*lead) ? value->slot : hash_text(value->slot, value->block);

			*token = (Token){ at, end, hash_unspaced(context, lead, at - lead) };
			return true;
		}
		lead = is_in_word(*at) ? at : lead;
		at = end;
	}
	return false;
}

/* Masks the tokens with those keys, or all for NULL. */
static char *
without_tokens(const Value *value, GHashTable *keys)
{
	GString *text = g_string_new(NULL);
	const char *rest = value->text;

	for (Token token = { 0 }; next_token(value, &token);)
		if (keys == NULL || g_hash_table_contains(keys, &token.key)) {
			g_string_append(g_string_append_len(text, rest, token.start - rest), MASK_MARK);
			rest = token.end;
		}
	return g_string_free(g_string_append(text, rest), false);
}

/* For each node, a key for the names and positions on the way to it, and for a text its element's class. */
static guint64 *
places_of(const Page *page)
{
	guint64 *places = g_new0(guint64, page->count);
	g_autofree guint *elements_before = g_new0(guint, page->count);

	for (guint i = 1; i < page->count; i++) {
		const PageNode *node = &page->nodes[i];
		guint64 place = hash_number(places[node->parent], elements_before[node->parent]);

		places[i] = hash_text(hash_byte(place, node->kind), node->name);
		elements_before[node->parent] += node->kind == NODE_ELEMENT;
	}
	for (guint i = 1; i < page->count; i++)
		if (page->nodes[i].kind != NODE_ELEMENT)
			places[i] =
			    hash_text(places[i], page_attribute(&page->nodes[page->nodes[i].parent], "class") ?: "");
	return places;
}

static Value
text_value(const Page *page, guint index, guint64 place)
{
	const PageNode *node = &page->nodes[index];
	const PageNode *block = &page->nodes[node->parent];

	while (block->traits & TRAIT_INLINE)
		block = &page->nodes[block->parent];
	return (Value){ node->text, hash_byte(HASH_START, node->kind), place, block->name };
}

static guint64
element_slot(const PageNode *node)
{
	const char *field = node->traits & (TRAIT_CONTROL | TRAIT_META) ? page_attribute(node, "name") : NULL;

	return hash_text(hash_text(HASH_START, node->name), field ?: "");
}

static Value
attribute_value(const PageNode *node, guint64 slot, const Attribute *attribute, guint64 place)
{
	/* A field's name may be the very thing that varies. */
	guint64 kind = g_str_equal(attribute->name, "name") ? hash_text(HASH_START, node->name) : slot;

	return (Value){ attribute->value, hash_text(kind, attribute->name), hash_text(place, attribute->name),
		            "" };
}

static bool
is_number(const char *text, size_t length)
{
	return strspn(text, "0123456789.,+- ") >= length;
}

/* Shortens the frame, by whole words, until the text fits it. */
static void
narrow(Frame *frame, const char *text)
{
	size_t length = strlen(text), after_length = strlen(frame->after), before = 0, after = 0;

	while (frame->before[before] != '\0' && frame->before[before] == text[before])
		before++;
	while (before > 0 && (is_in_word(text[before - 1]) || strchr(".,+/", text[before - 1]) != NULL))
		before--;
	while (after < after_length && before + after < length &&
	       frame->after[after_length - after - 1] == text[length - after - 1])
		after++;
	while (after > 0 && (is_in_word(text[length - after]) || strchr(".,+/=", text[length - after]) != NULL))
		after--;
	frame->holds_words |= !is_number(text + before, length - before - after);
	frame->before[before] = '\0';
	memmove(frame->after, frame->after + after_length - after, after + 1);
}

static void
learn_value(Mask *mask, Value first, Value second, bool with_frames)
{
	if (g_str_equal(first.text, second.text))
		return;
	for (Token a = { 0 }, b = { 0 }; next_token(&first, &a) && next_token(&second, &b);)
		if (a.key == b.key &&
		    (a.end - a.start != b.end - b.start || memcmp(a.start, b.start, a.end - a.start) != 0)) {
			g_hash_table_add(mask->slots, g_memdup2(&first.slot, sizeof first.slot));
			g_hash_table_add(mask->tokens, g_memdup2(&a.key, sizeof a.key));
		}

	g_autofree char *a = without_tokens(&first, NULL), *b = without_tokens(&second, NULL);
	if (!with_frames || g_str_equal(a, b))
		return;

	Frame *frame = g_hash_table_lookup(mask->frames, &first.place);
	if (frame == NULL) {
		frame = g_memdup2(&(Frame){ g_strdup(a), g_strdup(a) }, sizeof(Frame));
		g_hash_table_insert(mask->frames, g_memdup2(&first.place, sizeof first.place), frame);
	}
	narrow(frame, b);
	narrow(frame, a);
}

static void
learn_attributes(Mask *mask, const PageNode *first, const PageNode *second, guint64 place, bool with_frames)
{
	guint64 first_slot = element_slot(first), second_slot = element_slot(second);

	for (guint i = 0; i < MIN(first->attribute_count, second->attribute_count); i++)
		if (g_str_equal(first->attributes[i].name, second->attributes[i].name))
			learn_value(mask, attribute_value(first, first_slot, &first->attributes[i], place),
			            attribute_value(second, second_slot, &second->attributes[i], place), with_frames);
}

static bool
have_one_shape(const Page *first, const Page *second)
{
	for (guint i = 0; first->count == second->count && i < first->count; i++)
		if (first->nodes[i].kind != second->nodes[i].kind || first->nodes[i].end != second->nodes[i].end ||
		    !g_str_equal(first->nodes[i].name, second->nodes[i].name))
			return false;
	return first->count == second->count;
}

void
mask_learn(Mask *mask, const Page *first, const Page *second)
{
	if (g_bytes_equal(first->source, second->source))
		return;

	/* Where the trees differ, one run may have failed, and its words must not pass for noise. */
	bool is_alike = have_one_shape(first, second);
	g_autoptr(Alignment) alignment = is_alike ? NULL : alignment_new(first, second);
	g_autofree guint64 *places = places_of(first);

	for (guint i = 0; i < first->count; i++) {
		guint j = is_alike ? i : alignment->partner[0][i];

		if (j == UNMATCHED)
			continue;
		learn_value(mask, text_value(first, i, places[i]), text_value(second, j, places[i]), is_alike);
		learn_attributes(mask, &first->nodes[i], &second->nodes[j], places[i], is_alike);
	}
}

/* NULL if the text does not fit the frame with something in between. */
static char *
framed(const Frame *frame, const Value *value)
{
	g_autofree char *text = without_tokens(value, NULL);
	size_t start = strlen(frame->before), fixed = start + strlen(frame->after);

	if (strlen(text) <= fixed || !g_str_has_prefix(text, frame->before) ||
	    !g_str_has_suffix(text, frame->after) ||
	    (!frame->holds_words && !is_number(text + start, strlen(text) - fixed)))
		return NULL;
	return g_strconcat(frame->before, MASK_MARK, frame->after, NULL);
}

static const char *
masked(const Mask *mask, Page *page, Value value)
{
	const Frame *frame = g_hash_table_lookup(mask->frames, &value.place);
	g_autofree char *text = frame != NULL ? framed(frame, &value) : NULL;

	if (text == NULL && g_hash_table_contains(mask->slots, &value.slot))
		text = without_tokens(&value, mask->tokens);
	if (text == NULL || g_str_equal(text, value.text))
		return value.text;
	page->is_masked = true;
	return g_string_chunk_insert(page->strings, text);
}

void
mask_apply(const Mask *mask, Page *page)
{
	if (mask == NULL || mask_size(mask) == 0)
		return;

	g_autofree guint64 *places = places_of(page);
	for (guint i = 1; i < page->count; i++) {
		PageNode *node = &page->nodes[i];
		guint64 slot = element_slot(node);

		if (node->kind != NODE_ELEMENT)
			node->text = masked(mask, page, text_value(page, i, places[i]));
		for (guint k = 0; k < node->attribute_count; k++)
			node->attributes[k].value =
			    masked(mask, page, attribute_value(node, slot, &node->attributes[k], places[i]));
	}
}
