/* The row of words that has the most numbers directly beneath it marks where the table is, which
 * tells it from a title, however many commas that has. The delimiter is whichever gives the best
 * such row. It is the header, unless it could itself be data under a header further up. */
#include "table/layout.h"

#include "base/memory.h"
#include "base/order.h"
#include "table/spelling.h"

#include <stdlib.h>

enum { ROWS_SAMPLED = 500 };

typedef struct {
    RowStart start;
    int width;  /* All its fields. */
    int extent; /* Those up to the last that is not empty. */
    int filled, numbers, width_of_numbers;
    bool starts_with_number, starts_empty;
    char decimal_mark;
} Shape;

/* The first rows, as one delimiter splits them. An empty shape follows the last. */
typedef struct {
    char delimiter;
    Shape rows[ROWS_SAMPLED + 1];
    int count;
} Sample;

typedef struct {
    int row, filled, numbers_beneath;
} Candidate;

static Shape shape_of(const TextRows *rows)
{
    Shape shape = {.start = rows->start,
                   .width = rows_width(rows),
                   .extent = rows->count,
                   .starts_empty = !*rows_field(rows, 0)};
    for (int index = 0; index < rows->count; index++) {
        const char *field = rows_field(rows, index);
        double value;
        char mark;
        shape.filled += *field != '\0';
        if (!spelling_number(field, &value, &mark))
            continue;
        shape.numbers++;
        shape.width_of_numbers = index + 1;
        shape.starts_with_number |= shape.filled == 1;
        if (!shape.decimal_mark && !spelling_could_group(field))
            shape.decimal_mark = mark;
    }
    return shape;
}

static void split_sample(Sample *sample, const char *text, size_t size, char delimiter)
{
    TextRows rows;
    rows_start(&rows, (RowSource){.text = text,
                                  .size = size,
                                  .start.line = 1,
                                  .delimiter = delimiter,
                                  .is_lenient = true});
    sample->delimiter = delimiter;
    /* Whatever is wrong with the text, the real reading will meet it again and report it. */
    Error ignored;
    while (sample->count < ROWS_SAMPLED && rows_next(&rows, &ignored) == READ_ROW)
        sample->rows[sample->count++] = shape_of(&rows);
    rows_free(&rows);
}

static bool is_better(Candidate candidate, Candidate best)
{
    if (candidate.numbers_beneath != best.numbers_beneath)
        return candidate.numbers_beneath > best.numbers_beneath;
    /* Under the wrong delimiter, a line such as "1,2" is a single column with a number. */
    return candidate.filled > best.filled && (!candidate.numbers_beneath || best.filled == 1);
}

/* Unlike "Mass,2.5" or "2024" among the titles. */
static bool is_surely_data(Shape row, Candidate best)
{
    return row.width >= 2 && best.filled >= 2 && row.filled <= best.filled &&
           best.numbers_beneath && (row.starts_with_number || row.numbers >= 2);
}

/* Its `filled` is 0 when every row has a number. */
static Candidate words_above_numbers(const Sample *sample)
{
    Candidate best = {0};
    /* Once the data has begun, a row of words is part of it, and no reason to skip rows. */
    for (int row = 0; row < sample->count && !is_surely_data(sample->rows[row], best); row++) {
        Shape words = sample->rows[row], beneath = sample->rows[row + 1];
        /* A nameless first column counts, or "1,2" under ",v" would pass for one number. */
        int columns = words.filled + words.starts_empty;
        Candidate candidate = {row, words.filled, (int)lesser_whole(beneath.numbers, columns)};
        if (!words.numbers && is_better(candidate, best))
            best = candidate;
    }
    return best;
}

/* Only the first name may be empty, as R and pandas leave it, and a line may end in a delimiter.
 * A title that a spreadsheet has padded falls short of the table's last column. */
static bool could_head(Shape names, Shape words, int table_extent)
{
    return !names.numbers && names.filled + names.starts_empty == names.extent &&
           names.width <= names.extent + 1 &&
           (names.extent == table_extent ||
            (names.extent > table_extent && names.width == words.width));
}

/* Whether the rows above the best row of words can only be titles. */
static bool is_surely_header(const Sample *sample, Candidate best, int table_extent,
                             bool needs_numbers)
{
    Shape first = sample->rows[0];
    bool is_padded = first.filled + first.starts_empty < first.width;
    return best.filled == table_extent &&
           (needs_numbers || (is_padded && best.numbers_beneath == table_extent));
}

static int header_row(const Sample *sample, Candidate best, bool needs_numbers)
{
    int table_extent = 0;
    for (int row = best.row; row < sample->count; row++)
        table_extent = (int)greater_whole(table_extent, sample->rows[row].extent);
    if (is_surely_header(sample, best, table_extent, needs_numbers))
        return best.row;
    int row = 0;
    while (row < best.row && !could_head(sample->rows[row], sample->rows[best.row], table_extent))
        row++;
    return row;
}

static bool is_like_data(Shape row, Shape data)
{
    return row.numbers && row.width >= 2 && row.width == data.width &&
           row.numbers == data.numbers && row.width_of_numbers == data.width_of_numbers;
}

static Layout layout_of(const Sample *sample, Candidate best, bool needs_numbers)
{
    if (!best.filled)
        return (Layout){.delimiter = ','};
    int header = header_row(sample, best, needs_numbers);
    Layout layout = {.delimiter = sample->delimiter,
                     .header = sample->rows[header].start,
                     .title_count = header,
                     .words_line = sample->rows[best.row].start.line};
    for (int row = header - 1; row >= 0; row--)
        if (is_like_data(sample->rows[row], sample->rows[best.row + 1]))
            layout.stray_data_line = sample->rows[row].start.line;
    for (int row = 0; row < sample->count; row++) {
        if (!layout.decimal_mark)
            layout.decimal_mark = sample->rows[row].decimal_mark;
        layout.width_of_numbers =
            (int)greater_whole(layout.width_of_numbers, sample->rows[row].width_of_numbers);
    }
    return layout;
}

Layout layout_detect(const char *text, size_t size, bool needs_numbers)
{
    /* The first wins a tie: commas also turn up inside names and numbers. */
    static const char delimiters[] = {'\t', ';', ','};
    Sample *samples = memory_allocate(COUNT_OF(delimiters), sizeof *samples), *chosen = samples;
    Candidate best = {0};
    for (int index = 0; index < COUNT_OF(delimiters); index++) {
        split_sample(&samples[index], text, size, delimiters[index]);
        Candidate candidate = words_above_numbers(&samples[index]);
        if (is_better(candidate, best)) {
            best = candidate;
            chosen = &samples[index];
        }
    }
    Layout layout = layout_of(chosen, best, needs_numbers);
    free(samples);
    return layout;
}
