/* Reads every cell of a CSV file, and then compares the file's two halves as `diff` would. */
#include "fuzz/fuzz.h"
#include "verify/diff.h"

typedef struct {
    FILE *stream;
    Reader *reader;
} Input;

static Input input_open(char *bytes, size_t size)
{
    Error error = {0};
    Input input = {.stream = fmemopen(bytes, size, "r")};
    input.reader = reader_open_stream(input.stream, "input", &error);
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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!size)
        return 0;
    Buffer text = {0};
    buffer_append(&text, bytes, size);
    read_cells(input_open(text.bytes, size));
    char *cut = memchr(text.bytes, '~', size - 1);
    if (cut && cut > text.bytes)
        compare(input_open(text.bytes, cut - text.bytes),
                input_open(cut + 1, text.bytes + size - cut - 1), size);
    buffer_free(&text);
    return 0;
}
