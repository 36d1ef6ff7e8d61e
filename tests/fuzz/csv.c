/* Reads a CSV file in each way that a command does. If it has a "~", it also compares the two
 * sides of that as `diff` would. */
#include "base/memory.h"
#include "fuzz/fuzz.h"
#include "fuzz/support/files.h"
#include "study/cases.h"
#include "study/measurements.h"
#include "table/columns.h"
#include "table/lattice_file.h"
#include "table/records.h"
#include "verify/diff.h"

typedef struct {
    FILE *stream;
    Reader *reader;
} Input;

static Input input_open(char *bytes, size_t size, bool is_numeric)
{
    Error error = {0};
    Input input = {.stream = fmemopen(bytes, size, "r")};
    input.reader =
        reader_open_stream(input.stream, "input", is_numeric ? FOR_NUMBERS : FOR_COMPARING, &error);
    if (!input.reader)
        fuzz_require_message(&error);
    return input;
}

static void input_close(Input input)
{
    reader_close(input.reader);
    fclose(input.stream);
}

static void read_cells(Input input)
{
    Error error = {0};
    Cell cell;
    while (input.reader && reader_next(input.reader, &error) == READ_ROW)
        for (int column = 0; column < reader_column_count(input.reader); column++)
            if (!reader_cell(input.reader, column, &cell, &error))
                fuzz_require_message(&error);
    input_close(input);
}

static void compare(Input expected, Input actual, size_t choices)
{
    DiffOptions options = {.tolerance = TOLERANCE_DEFAULT,
                           .by = choices & 1 ? "t" : NULL,
                           .maps = (const char *[]){"z=x*2+t"},
                           .map_count = (choices & 2) != 0};
    Buffer report = {0};
    Error error;
    if (expected.reader && actual.reader)
        diff_compare(expected.reader, actual.reader, &options, &report, &error);
    buffer_free(&report);
    input_close(expected);
    input_close(actual);
}

static bool read_table(Arena *arena, const char *path, Error *error)
{
    double *columns[2];
    int count;
    return columns_read(arena, path, (const char *[]){NULL, NULL}, 2, columns, &count, error);
}

static bool read_grid(Arena *arena, const char *path, Error *error)
{
    return lattice_file_read(arena, path, (const char *[]){"t", "x", "2 * z"}, 2, 0, error);
}

static bool read_bodies(Arena *arena, const char *path, Error *error)
{
    return records_read(arena, path, (const char *[]){"x", "z", NULL}, &(Records){0}, error);
}

static bool read_cases(Arena *arena, const char *path, Error *error)
{
    static const char *const names[] = {"t", "T", "x", "z", "height_ft"};
    const char *note;
    return cases_read(arena, path, (Texts){names, COUNT_OF(names)},
                      &(Grid){.point_count = 1, .draw_count = 1}, &note, error);
}

static bool read_fit(Arena *arena, const char *path, Error *error)
{
    static char text[] = "{\"dt\": 1, \"steps\": 9, \"bodies\": [{\"name\": \"a\"}]}";
    static const Model *model;
    if (!model)
        model = scenario_load(&(Source){"fit.json", {text, sizeof text - 1, sizeof text}},
                              &(LoadOptions){0}, error);
    return measurements_read(arena, model, &(MeasurementOptions){path, .by = "t"},
                             &(Measurements){0}, error);
}

static void read_file(bool (*read)(Arena *, const char *, Error *), const char *path)
{
    Arena arena = {0};
    Error error = {0};
    if (!read(&arena, path, &error))
        fuzz_require_message(&error);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!size)
        return 0;
    Buffer text = {0};
    buffer_append(&text, bytes, size);
    read_cells(input_open(text.bytes, size, false));
    char *cut = memchr(text.bytes, '~', size - 1);
    if (cut && cut > text.bytes) {
        compare(input_open(text.bytes, cut - text.bytes, size & 1),
                input_open(cut + 1, text.bytes + size - cut - 1, size & 1), size);
    } else {
        read_file(read_table, files_write(text.bytes, size, true));
        const char *path = files_write(text.bytes, size, false);
        read_file(read_table, path);
        read_file(read_grid, path);
        read_file(read_bodies, path);
        read_file(read_cases, path);
        read_file(read_fit, path);
    }
    buffer_free(&text);
    return 0;
}
