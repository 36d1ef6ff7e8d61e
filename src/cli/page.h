/* Help text on standard output: for a terminal, for man, or as Markdown. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef enum { PAGE_TEXT, PAGE_MAN, PAGE_MARKDOWN, PAGE_FORMAT_COUNT } PageFormat;

typedef struct {
    Arena *arena;
    PageFormat format;
    bool has_started, is_in_list, is_in_code;
} Page;

/* A part of the page, and a part of that. */
void page_section(Page *page, const char *title);
void page_heading(Page *page, const char *title);

/* Paragraphs, with a blank line between them. */
void page_prose(Page *page, const char *text);

/* One line, to be typed as it stands. Several in a row make one block. */
void page_code(Page *page, const char *text);

/* One item of a list. As text, only the line with the term is indented by exactly two spaces,
 * which the shell's completion relies on. */
void page_entry(Page *page, const char *term, const char *meaning);
