#include "table/headings.h"

#include "table/spelling.h"

#include <ctype.h>
#include <string.h>

static void index_column(Arena *arena, HeaderIndex *index, const char *name, int column)
{
    index->names.arena = arena;
    int number = names_index(&index->names, name);
    if (number == index->columns.count)
        LIST_PUSH(arena, index->columns, (Namesakes){column, -1});
    else if (index->columns.items[number].second < 0)
        index->columns.items[number].second = column;
}

void headings_add(Arena *arena, Headings *headings, const char *text)
{
    const char *name = spelling_visible_name(arena, text);
    index_column(arena, &headings->as_spelled, name, headings->names.count);
    index_column(arena, &headings->as_plain, spelling_plain_name(arena, name),
                 headings->names.count);
    LIST_PUSH(arena, headings->names, name);
}

void headings_add_alias(Arena *arena, Headings *headings, const char *text, int column)
{
    const char *name = spelling_plain_name(arena, text);
    if (names_find(&headings->as_plain.names, name) < 0)
        index_column(arena, &headings->as_plain, name, column);
}

/* Unlike "m,m" or "s,m/s". */
static bool could_be_names(const Headings *headings)
{
    FOR_EACH (name, headings->names)
        for (const char *letter = *name; *letter; letter++)
            if (!isalnum((unsigned char)*letter) && *letter != '_')
                return false;
    return headings->as_spelled.columns.count == headings->names.count;
}

void headings_take_comment(Arena *arena, Headings *headings, RowSource source)
{
    TextRows rows;
    Error ignored; /* The line has been read once already. */
    rows_start(&rows, source);
    if (rows_next(&rows, &ignored) == READ_ROW) {
        const char *first = rows_field(&rows, 0);
        first += strspn(first, "#;");
        int width = headings->names.count, skipped = !*first && rows.count > width;
        bool are_names = could_be_names(headings);
        if (!are_names)
            *headings = (Headings){0};
        for (int column = 0; column < width; column++) {
            const char *name = column + skipped ? rows_field(&rows, column + skipped) : first;
            if (are_names)
                headings_add_alias(arena, headings, name, column);
            else
                headings_add(arena, headings, name);
        }
    }
    rows_free(&rows);
}

static Namesakes find_in(const HeaderIndex *index, const char *name)
{
    int number = *name ? names_find(&index->names, name) : -1;
    return number < 0 ? (Namesakes){-1, -1} : index->columns.items[number];
}

Namesakes headings_find(Arena *arena, const Headings *headings, const char *name)
{
    Namesakes found = find_in(&headings->as_spelled, name);
    return found.first >= 0 ? found
                            : find_in(&headings->as_plain, spelling_plain_name(arena, name));
}
