/* The row of words that has the most numbers directly beneath it marks where the table is, which
 * tells it from a title, however many commas that has. The delimiter is whichever gives the best
 * such row. It is the header, unless it could itself be data under a header further up, or is
 * a row of units. A file that starts with its data has a header only in a comment, if at all. */
#include "table/layout.h"

#include "base/memory.h"
#include "base/order.h"
#include "table/sample.h"

typedef struct {
    int row, filled, numbers_beneath;
} Candidate;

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

/* Among spaces, the first rows may have blank cells, as a sounding's do below the ground. */
static int numbers_beneath(const Sample *sample, int row)
{
    int most = 0, depth = sample->delimiter == ' ' ? 4 : 1;
    for (const Shape *next = &sample->rows[row + 1]; depth-- && next->numbers; next++)
        most = (int)greater_whole(most, next->numbers);
    return most;
}

/* Its `filled` is 0 when every row has a number. */
static Candidate words_above_numbers(const Sample *sample)
{
    Candidate best = {0};
    /* Once the data has begun, a row of words is part of it, and no reason to skip rows. */
    for (int row = 0; row < sample->count && !is_surely_data(sample->rows[row], best); row++) {
        Shape words = sample->rows[row];
        /* A nameless first column counts, or "1,2" under ",v" would pass for one number. */
        int columns = words.filled + words.starts_empty;
        Candidate candidate = {row, words.filled,
                               (int)lesser_whole(numbers_beneath(sample, row), columns)};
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

static bool is_units(Shape row)
{
    return !row.numbers && 2 * row.units > row.filled;
}

static bool has_units(const Sample *sample, Candidate best)
{
    if (!best.row || !best.numbers_beneath || !is_units(sample->rows[best.row]))
        return false;
    Shape names = sample->rows[best.row - 1];
    return !names.numbers && names.filled + names.starts_empty >= sample->rows[best.row + 1].extent;
}

static bool fits_as_data(const Layout *layout, Shape row)
{
    bool is_spaced = layout->delimiter == ' ';
    return layout->starts_with_text && !(is_spaced && row.has_bare_marker) &&
           row.extent <= layout->width && row.width >= layout->width_of_numbers &&
           (row.numbers ||
            (row.width == layout->width && (row.filled == 1 || !layout->width_of_numbers)));
}

bool layout_is_comment(const Layout *layout, const TextRows *rows)
{
    if (!rows->is_marked)
        return false;
    Shape row = shape_of(rows);
    return row.is_marked && !fits_as_data(layout, row);
}

/* What the rows from `first` on have in common. */
static Layout describe_data(const Sample *sample, int first, HeaderKind kind)
{
    Layout layout = {
        .delimiter = sample->delimiter, .kind = kind, .starts_with_text = first == sample->count};
    for (int index = 0; index < sample->count; index++) {
        Shape row = sample->rows[index];
        if (!layout.decimal_mark)
            layout.decimal_mark = row.decimal_mark;
        if (index < first)
            continue;
        layout.width_of_numbers = (int)greater_whole(layout.width_of_numbers, row.width_of_numbers);
        layout.width = (int)greater_whole(layout.width, row.extent);
        layout.starts_with_text |= row.word_bits & 1 && row.numbers;
    }
    layout.starts_with_text |= !layout.width_of_numbers;
    return layout;
}

/* The last comment above the data that is as wide, or the one above that if it gives the units. */
static const Shape *commented_header(const Sample *sample, Shape data, int width)
{
    const Shape *found = NULL;
    FOR_EACH (comment, sample->comments) {
        int extent = comment->extent - (sample->delimiter == ' ' && comment->has_bare_marker);
        bool follows_marker =
            sample->delimiter == ';' && comment->starts_empty && extent == width + 1;
        bool is_as_wide = extent == width || extent == data.width || follows_marker;
        if (comment->start.line < data.start.line && is_as_wide && !comment->numbers &&
            !(found && is_units(*comment)))
            found = comment;
    }
    return found;
}

/* For data that starts at the row `first`, and has only titles and comments above it. */
static Layout layout_without_names(const Sample *sample, int first)
{
    Layout layout = describe_data(sample, first, HEADER_NONE);
    Shape data = sample->rows[first];
    layout.title_count = first;
    if (sample->delimiter != ' ') /* A later row that is longer is an error. */
        layout.width = (int)lesser_whole(layout.width, data.width);
    layout.header = data.start;
    const Shape *names = commented_header(sample, data, layout.width);
    if (names) {
        layout.kind = HEADER_COMMENTED;
        layout.header = names->start;
        return layout;
    }
    FOR_EACH (comment, sample->comments)
        if (comment->start.line < layout.header.line && comment->numbers &&
            fits_as_data(&layout, *comment))
            layout.header = comment->start;
    return layout;
}

/* A first row such as "mach,0,5" may be names as well as data. */
static bool starts_with_data(const Sample *sample, Candidate best)
{
    Shape first = sample->rows[0];
    return first.numbers && !best.numbers_beneath &&
           !(first.word_bits & sample->rows[1].number_bits) &&
           (!best.filled || first.starts_with_number || first.numbers >= 2);
}

/* Words that are too few to name the columns, where a comment does, or a lone title. */
static bool is_only_title(const Sample *sample, Candidate best)
{
    Shape words = sample->rows[best.row], data = sample->rows[best.row + 1];
    if (!data.numbers || words.filled + words.starts_empty >= data.extent)
        return false;
    for (int row = 0; row < best.row; row++)
        if (sample->rows[row].extent >= data.extent)
            return false;
    return commented_header(sample, data, data.extent) ||
           (words.filled == 1 && data.numbers == data.filled);
}

static Layout layout_of(const Sample *sample, Candidate best, bool needs_numbers)
{
    if (!best.filled)
        return (Layout){.delimiter = sample->delimiter, .header.line = 1};
    if (is_only_title(sample, best))
        return layout_without_names(sample, best.row + 1);
    Shape data = sample->rows[best.row + 1];
    int units = has_units(sample, best) ? best.row : 0;
    if (units)
        best = (Candidate){units - 1, sample->rows[units - 1].filled, best.numbers_beneath};
    int header = units && needs_numbers ? best.row : header_row(sample, best, needs_numbers);
    Layout layout = describe_data(sample, header + 1, HEADER_PLAIN);
    layout.header = sample->rows[header].start;
    layout.width = sample->rows[header].extent;
    layout.title_count = header;
    layout.words_line = sample->rows[best.row].start.line;
    layout.units_line = units == header + 1 ? sample->rows[units].start.line : 0;
    Shape names = sample->rows[header];
    const Shape *comment = commented_header(sample, names, names.extent);
    if (comment && !layout.units_line && names.units == names.filled)
        layout.names_comment = comment->start;
    for (int row = header - 1; row >= 0; row--)
        if (is_like_data(sample->rows[row], data))
            layout.stray_data_line = sample->rows[row].start.line;
    return layout;
}

static bool splits_better(const Sample *sample, const Sample *best)
{
    if (sample->table_rows != best->table_rows)
        return sample->table_rows > best->table_rows;
    if (sample->delimiter == ' ') /* A note in a field may hold any number of numbers. */
        return sample->numbers >= best->numbers && sample->words < best->words;
    return sample->numbers != best->numbers ? sample->numbers > best->numbers
                                            : sample->words < best->words;
}

static Layout choose_layout(const Sample *samples, int count, bool needs_numbers)
{
    const Sample *chosen = samples;
    for (int index = 1; index < count; index++)
        if (splits_better(&samples[index], chosen))
            chosen = &samples[index];
    Candidate best = words_above_numbers(chosen);
    if (starts_with_data(chosen, best))
        return layout_without_names(chosen, 0);
    if (chosen->delimiter == ' ' || (chosen->table_rows && !best.filled))
        return layout_of(chosen, best, needs_numbers);
    best = (Candidate){0};
    for (const Sample *sample = samples; sample->delimiter != ' '; sample++) {
        Candidate candidate = words_above_numbers(sample);
        if (is_better(candidate, best)) {
            best = candidate;
            chosen = sample;
        }
    }
    return layout_of(chosen, best, needs_numbers);
}

Layout layout_detect(const char *text, size_t size, bool needs_numbers)
{
    /* The first wins a tie: commas and spaces also turn up inside names and numbers. */
    static const char delimiters[] = {'\t', ';', ',', ' '};
    Arena arena = {0};
    Sample samples[COUNT_OF(delimiters)];
    for (int index = 0; index < COUNT_OF(delimiters); index++)
        samples[index] = sample_split(&arena, text, size, delimiters[index]);
    Layout layout = choose_layout(samples, COUNT_OF(delimiters), needs_numbers);
    arena_free(&arena);
    return layout;
}

Layout layout_of_motor(const char *text, size_t size)
{
    Arena arena = {0};
    Sample sample = sample_split(&arena, text, size, ' ');
    int first = sample.rows[0].width > 2;
    Layout layout = {.delimiter = ' ',
                     .decimal_mark = '.',
                     .kind = first < sample.count ? HEADER_NONE : HEADER_UNCLEAR,
                     .header =
                         first < sample.count ? sample.rows[first].start : (RowStart){.line = 1},
                     .width = 2,
                     .width_of_numbers = 2};
    arena_free(&arena);
    return layout;
}
