#include "cli/page.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { WIDTH = 80, MEANING_COLUMN = 24 };

/* Fills lines from `column` on, and ends the last. */
static void put_wrapped(const char *text, int column, int indent)
{
    for (bool is_first = true; *(text += strspn(text, " ")); is_first = false) {
        int length = (int)strcspn(text, " \n");
        if (!is_first && column + 1 + length > WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        else if (!is_first)
            column += printf(" ");
        column += printf("%.*s", length, text);
        text += length + (text[length] == '\n');
    }
    putchar('\n');
}

static void put_roff(const char *before, const char *text, const char *after)
{
    static const char special[] = "\\-'`^~\"\n";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq", " "};
    printf("%s%s", before, *text == '.' ? "\\&" : "");
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*text);
    }
    fputs(after, stdout);
}

static void put_markdown(const char *text, const char *after)
{
    for (bool is_code = false; *text; text++) {
        is_code ^= *text == '`';
        if (!is_code && strchr("*|<[", *text))
            putchar('\\');
        putchar(*text);
    }
    fputs(after, stdout);
}

static void start_block(Page *page)
{
    if (page->has_started && page->format != PAGE_MAN)
        putchar('\n');
    page->has_started = true;
    page->is_in_list = page->is_in_code = false;
}

void page_section(Page *page, const char *title)
{
    char *capitals = arena_text(page->arena, title);
    for (char *letter = capitals; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    start_block(page);
    if (page->format == PAGE_MAN)
        put_roff(".SH ", capitals, "\n");
    else if (page->format == PAGE_MARKDOWN)
        printf("# %s\n", title);
    else
        puts(capitals);
}

void page_heading(Page *page, const char *title)
{
    start_block(page);
    if (page->format == PAGE_MAN)
        put_roff(".SS ", title, "\n");
    else
        printf(page->format == PAGE_MARKDOWN ? "## %s\n" : "%s:\n", title);
}

void page_prose(Page *page, const char *text)
{
    while (text) {
        const char *end = strstr(text, "\n\n");
        const char *paragraph = end ? text_between(page->arena, text, end) : text;
        start_block(page);
        if (page->format == PAGE_MAN)
            put_roff(".PP\n", paragraph, "\n");
        else if (page->format == PAGE_MARKDOWN)
            put_markdown(paragraph, "\n");
        else
            put_wrapped(paragraph, 0, 0);
        text = end ? end + 2 : NULL;
    }
}

void page_code(Page *page, const char *text)
{
    bool continues = page->is_in_code;
    if (!continues)
        start_block(page);
    page->is_in_code = true;
    if (page->format == PAGE_MAN)
        put_roff(continues ? ".br\n\\fB" : ".IP\n\\fB", text, "\\fR\n");
    else
        printf("    %s\n", text);
}

void page_entry(Page *page, const char *term, const char *meaning)
{
    if (!page->is_in_list) {
        start_block(page);
        if (page->format == PAGE_MARKDOWN)
            puts("| Name | Meaning |\n|---|---|");
    }
    page->is_in_list = true;
    if (page->format == PAGE_MAN) {
        put_roff(".TP\n\\fB", term, "\\fR\n");
        put_roff("", meaning, "\n");
    } else if (page->format == PAGE_MARKDOWN) {
        printf("| `%s` | ", term);
        put_markdown(meaning, " |\n");
    } else {
        int column = printf("  %s", term);
        if (column + 2 > MEANING_COLUMN)
            column = printf("\n") - 1;
        printf("%*s", MEANING_COLUMN - column, "");
        put_wrapped(meaning, MEANING_COLUMN, MEANING_COLUMN);
    }
}
