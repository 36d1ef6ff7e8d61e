#include "table/sample.h"

#include "table/spelling.h"

#include <string.h>

enum { ROWS_SAMPLED = 500 };

/* Such as "#DIV/0!" or "#NAME?", which a spreadsheet leaves in place of a number. */
static bool is_failed_cell(const char *field)
{
    size_t length = *field == '#' ? 1 + strspn(field + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return length > 1 && (field[length] == '!' || field[length] == '?') && !field[length + 1];
}

Shape shape_of(const TextRows *rows)
{
    const char *first = rows_field(rows, 0);
    Shape shape = {.start = rows->start,
                   .width = rows_width(rows),
                   .extent = rows->count,
                   .starts_empty = !*first,
                   .has_bare_marker = rows->is_marked && !first[strspn(first, "#;")]};
    int words = 0;
    for (int index = 0; index < rows->count; index++) {
        const char *field = rows_field(rows, index);
        uint64_t bit = index < 64 ? (uint64_t)1 << index : 0;
        double value;
        char mark;
        shape.filled += *field != '\0';
        if (!spelling_number(field, &value, &mark)) {
            bool is_word = !spelling_is_gap(field);
            words += is_word;
            shape.word_bits |= is_word ? bit : 0;
            shape.units += is_word && spelling_is_unit(field);
            continue;
        }
        shape.numbers++;
        shape.number_bits |= bit;
        shape.width_of_numbers = index + 1;
        shape.starts_with_number |= shape.filled == 1;
        if (!shape.decimal_mark && !spelling_could_group(field))
            shape.decimal_mark = mark;
    }
    if (!words) /* A row such as "NA,NA" is data, and names nothing. */
        shape.numbers = shape.filled;
    /* "#N/A,2" and ";2;3" start with a gap. */
    shape.is_marked = rows->is_marked && !is_failed_cell(first) &&
                      !(spelling_is_gap(first) && (*first || shape.numbers));
    return shape;
}

/* Where only marked rows have numbers, they are the data, with names such as "#1". */
static void set_comments_apart(Arena *arena, Sample *sample, const Shape *all, int count)
{
    bool has_plain_numbers = false;
    for (int row = 0; row < count; row++)
        has_plain_numbers |= all[row].numbers && !all[row].is_marked;
    sample->rows = ARENA_NEW(arena, Shape, ROWS_SAMPLED + 1);
    for (const Shape *row = all; row < all + count && sample->count < ROWS_SAMPLED; row++) {
        if (row->is_marked && (has_plain_numbers || !row->numbers || row->has_bare_marker))
            LIST_PUSH(arena, sample->comments, *row);
        else
            sample->rows[sample->count++] = *row;
    }
}

static void count_evidence(Sample *sample)
{
    for (const Shape *row = sample->rows; row->width; row++) {
        /* A name such as "ball 1" is no sign that spaces separate the fields. */
        bool may_be_text =
            sample->delimiter == ' ' && row->numbers == 1 && row->width != sample->rows[0].width;
        if (row->width < 2 || !row->numbers || may_be_text)
            continue;
        sample->table_rows++;
        sample->numbers += row->numbers;
        sample->words += row->filled - row->numbers;
    }
}

Sample sample_split(Arena *arena, const char *text, size_t size, char delimiter)
{
    TextRows rows;
    rows_start(&rows, (RowSource){.text = text,
                                  .size = size,
                                  .start.line = 1,
                                  .delimiter = delimiter,
                                  .is_lenient = true});
    LIST(Shape) all = {0};
    /* Whatever is wrong with the text, the real reading will meet it again and report it. */
    Error ignored;
    for (int plain = 0; plain < ROWS_SAMPLED && rows_next(&rows, &ignored) == READ_ROW;) {
        LIST_PUSH(arena, all, shape_of(&rows));
        plain += !all.items[all.count - 1].is_marked;
    }
    rows_free(&rows);
    Sample sample = {.delimiter = delimiter};
    if (!all.count)
        LIST_PUSH(arena, all, (Shape){.is_marked = true, .start.line = 1});
    set_comments_apart(arena, &sample, all.items, all.count);
    count_evidence(&sample);
    return sample;
}
