/* Small questions about text, which may be a user's and need not be valid. */
#pragma once

#include "base/arena.h"
#include "base/error.h"

#include <stdbool.h>
#include <stdint.h>

#define TEXT_BYTE_ORDER_MARK "\xef\xbb\xbf"

bool text_starts_with(const char *text, const char *start);
bool text_ends_with(const char *text, const char *end);

/* The number of decimal digits at its start. */
size_t text_digit_count(const char *text);

/* Past the digits, fraction and exponent that start at `text`. */
const char *text_number_end(const char *text);

/* The first `separator` that is outside brackets, or else the end. */
const char *text_item_end(const char *text, char separator);

/* A copy of what lies from `start` to before `end`. */
char *text_between(Arena *arena, const char *start, const char *end);

/* The same, without the spaces at its ends. */
char *text_trimmed(Arena *arena, const char *start, const char *end);

/* Whether a path is "-", which stands for standard input or output. */
bool text_is_dash(const char *path);

/* Fails if the start of a file, which has a NUL after its `size` bytes, is UTF-16. */
bool text_check_encoding(const char *start, size_t size, Error *error);

/* Whether a byte of UTF-8 is other than the first of its character. */
static inline bool text_is_continuation(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* The bytes of the UTF-8 character at `text`, or 0 if there is none: a stray or missing byte, an
 * overlong form, or a surrogate. */
int text_character_length(const char *text);

/* The same, but 0 too for U+FFFE and U+FFFF, which XML forbids. */
int text_xml_character_length(const char *text);

static inline const char *text_plural(int64_t count)
{
    return count == 1 ? "" : "s";
}
