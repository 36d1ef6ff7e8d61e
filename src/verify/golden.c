#include "verify/verdict.h"

#include "base/scratch.h"
#include "sim/csv.h"
#include "sim/simulation.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* The rows go to a nameless file, so that memory does not grow with them. */
typedef struct {
    const CsvFormat *format;
    FILE *file;
} Spool;

static bool fail_to_spool(Error *error)
{
    return FAIL_INPUT(error, "cannot keep its rows in a temporary file: %s", strerror(errno));
}

static void encode_rows(void *context, const Rows *rows, Buffer *text)
{
    csv_write_rows(((Spool *)context)->format, rows, text);
}

static bool write_rows(void *context, const char *bytes, size_t size, Error *error)
{
    return fwrite(bytes, 1, size, ((Spool *)context)->file) == size || fail_to_spool(error);
}

static bool spool_rows(const Model *model, int thread_count, Spool *spool, Verdict *verdict,
                       Error *error)
{
    Arena arena = {0};
    Buffer header = {0};
    spool->format = csv_format_create(&arena, model, model->columns, 0);
    csv_write_header(spool->format, &header);
    SimulationOptions options = {.columns = model->columns, .thread_count = thread_count};
    Sink sink = {.context = spool,
                 .encode = encode_rows,
                 .write = write_rows,
                 .kept_warning = &verdict->warning};
    bool succeeded = write_rows(spool, header.bytes, header.size, error) &&
                     simulation_run(model, &options, &sink, error) &&
                     (fseek(spool->file, 0, SEEK_SET) == 0 || fail_to_spool(error));
    buffer_free(&header);
    arena_free(&arena);
    return succeeded;
}

/* Scenarios differ in their columns, so a tolerance for one that `rows` lacks is left out. */
static bool choose_tolerances(Arena *arena, const GoldenTolerances *given, Reader *rows,
                              DiffOptions *chosen, Error *error)
{
    LIST(ColumnTolerance) kept = {0};
    for (int index = 0; index < given->options.column_tolerance_count; index++) {
        ColumnTolerance own = given->options.column_tolerances[index];
        int column;
        if (!reader_find(rows, own.column, &column, error))
            return false;
        if (column != NO_COLUMN)
            LIST_PUSH(arena, kept, own);
        if (given->uses[index] != TOLERANCE_USED)
            given->uses[index] = column == NO_COLUMN ? TOLERANCE_UNUSED : TOLERANCE_USED;
    }
    *chosen = (DiffOptions){.tolerance = given->options.tolerance,
                            .column_tolerances = kept.items,
                            .column_tolerance_count = kept.count};
    return true;
}

static bool compare(Reader *golden, FILE *rows, const GoldenTolerances *tolerances,
                    Verdict *verdict, Error *error)
{
    Reader *actual = reader_open_stream(rows, "this run", FOR_COMPARING, error);
    Arena arena = {0};
    Buffer report = {0};
    DiffOptions chosen;
    DiffResult result = actual && choose_tolerances(&arena, tolerances, actual, &chosen, error)
                            ? diff_compare(golden, actual, &chosen, &report, error)
                            : DIFF_FAILED;
    for (const char *line = report.bytes; result == DIFF_DIFFERENT && *line;) {
        int length = (int)strcspn(line, "\n");
        verdict_add(verdict, "%s%.*s", line == report.bytes ? "golden: " : "  ", length, line);
        line += length + 1;
    }
    arena_free(&arena);
    buffer_free(&report);
    reader_close(actual);
    return result != DIFF_FAILED;
}

bool golden_check(const Model *model, const char *path, const GoldenTolerances *tolerances,
                  int thread_count, Verdict *verdict, Error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        verdict_add(verdict, "golden: %s is missing; write it with --update", path);
        return true;
    }
    Reader *golden = reader_open(path, FOR_COMPARING, error);
    Spool spool = {.file = golden ? scratch_open(error) : NULL};
    bool succeeded = spool.file && spool_rows(model, thread_count, &spool, verdict, error) &&
                     compare(golden, spool.file, tolerances, verdict, error);
    if (spool.file)
        fclose(spool.file);
    reader_close(golden);
    return succeeded || FAIL_AT(error, "%s", model->name);
}
