/* The header is the row of words that has the most numbers directly beneath it, which tells it
 * from a title, however many commas that has. The delimiter is whichever gives the best header. */
#include "table/layout.h"

#include "base/memory.h"
#include "base/order.h"
#include "table/spelling.h"

enum { ROWS_SAMPLED = 500 };

typedef struct {
    RowStart start;
    int width, filled, numbers, width_of_numbers;
    bool starts_with_number;
    char decimal_mark;
} Shape;

typedef struct {
    Layout layout;
    int filled, numbers_beneath;
} Candidate;

static Shape shape_of(const TextRows *rows)
{
    Shape shape = {.start = rows->start, .width = rows_width(rows)};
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

static bool is_better(Candidate candidate, Candidate best)
{
    if (candidate.numbers_beneath != best.numbers_beneath)
        return candidate.numbers_beneath > best.numbers_beneath;
    /* Under the wrong delimiter, a line such as "1,2" is a single column with a number. */
    return candidate.filled > best.filled && (!candidate.numbers_beneath || best.filled == 1);
}

static Candidate candidate_of(Shape header, Shape beneath, char delimiter)
{
    int numbers = lesser_whole(beneath.numbers, header.filled);
    return (Candidate){{.delimiter = delimiter, .header = header.start}, header.filled, numbers};
}

/* Unlike "Mass,2.5" or "2024" among the titles. */
static bool is_surely_data(Shape row, Candidate best)
{
    return row.width >= 2 && best.filled >= 2 && row.filled <= best.filled &&
           best.numbers_beneath && (row.starts_with_number || row.numbers >= 2);
}

static Candidate best_header(const char *sample, size_t size, char delimiter)
{
    TextRows rows;
    rows_start(&rows, (RowSource){.text = sample,
                                  .size = size,
                                  .start.line = 1,
                                  .delimiter = delimiter,
                                  .is_lenient = true});
    Candidate best = {0};
    Shape above = {0};
    bool is_settled = false;
    /* Whatever is wrong with the text, the real reading will meet it again and report it. */
    Error ignored;
    for (int count = 0; count < ROWS_SAMPLED && rows_next(&rows, &ignored) == READ_ROW; count++) {
        Shape row = shape_of(&rows);
        Candidate candidate = {0};
        if (!row.numbers)
            candidate = candidate_of(row, (Shape){0}, delimiter);
        else if (!above.numbers)
            candidate = candidate_of(above, row, delimiter);
        if (!is_settled && is_better(candidate, best))
            best = candidate;
        /* From here on, a row of words is a mistake in the data, and no reason to skip rows. */
        is_settled |= is_surely_data(row, best);
        if (!best.layout.decimal_mark)
            best.layout.decimal_mark = row.decimal_mark;
        if (row.width_of_numbers > best.layout.width_of_numbers)
            best.layout.width_of_numbers = row.width_of_numbers;
        above = row;
    }
    rows_free(&rows);
    return best;
}

Layout layout_detect(const char *sample, size_t size)
{
    /* The first wins a tie: commas also turn up inside names and numbers. */
    static const char delimiters[] = {'\t', ';', ','};
    Candidate best = {.layout.delimiter = ','};
    for (int index = 0; index < COUNT_OF(delimiters); index++) {
        Candidate candidate = best_header(sample, size, delimiters[index]);
        if (is_better(candidate, best))
            best = candidate;
    }
    return best.layout;
}
