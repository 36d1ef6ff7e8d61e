#include "table/notes.h"

#include "table/sample.h"
#include "table/spelling.h"

#include <inttypes.h>
#include <string.h>

/* A label is mostly words, as "1000 hPa to 500 hPa thickness:" is, and has one number at most after
 * it. So a row of data with a remark before or after it is none. */
bool notes_has_label(const TextRows *rows)
{
    int numbers = 0, label_numbers = 0, label_width = 0;
    for (int index = 0; index < rows->count; index++) {
        const char *field = rows_field(rows, index);
        double value;
        char mark;
        numbers += spelling_number(field, &value, &mark);
        if (!label_width && *field && field[strlen(field) - 1] == ':') {
            label_width = index + 1;
            label_numbers = numbers;
        }
    }
    return 2 * label_numbers < label_width && numbers - label_numbers <= 1;
}

static bool is_note(const TextRows *rows)
{
    Shape shape = shape_of(rows);
    return shape.is_marked || !shape.numbers || notes_has_label(rows);
}

bool notes_may_begin(const TextRows *rows)
{
    return shape_of(rows).word_bits & 1 && is_note(rows);
}

RowStart notes_find(const char *text, size_t size)
{
    RowStart none = {.offset = size}, start = none;
    if (!memchr(text, ':', size))
        return none;
    TextRows rows;
    rows_start(&rows, (RowSource){.text = text, .size = size, .start.line = 1, .delimiter = ' '});
    bool follows_numbers = false, has_label = false;
    Error ignored; /* The real reading will meet it again. */
    while (rows_next(&rows, &ignored) == READ_ROW) {
        if (rows.is_marked)
            continue;
        if (follows_numbers && notes_may_begin(&rows))
            start = rows.start;
        else if (!is_note(&rows))
            start = none;
        has_label = start.line && (has_label || notes_has_label(&rows));
        Shape shape = shape_of(&rows);
        follows_numbers = shape.numbers >= 2 && !shape.word_bits;
    }
    rows_free(&rows);
    return has_label ? start : none;
}

bool notes_skip(TextRows *rows, Error *error)
{
    int64_t first = rows->start.line;
    bool has_label = false;
    ReadResult result = READ_ROW;
    for (; result == READ_ROW && is_note(rows); result = rows_next(rows, error))
        has_label |= !rows->is_marked && notes_has_label(rows);
    if (result == READ_ROW)
        return FAIL_INPUT(error,
                          "line %" PRId64 " is a note, but line %" PRId64 " below it may be data; "
                          "keep one table in a file, and start a note within it with #",
                          first, rows->start.line);
    return result == READ_END &&
           (has_label ||
            FAIL_INPUT(error, "line %" PRId64 " has words and no numbers; start a note with #",
                       first));
}
