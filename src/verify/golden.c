#include "verify/golden.h"

#include "base/scratch.h"
#include "sim/csv.h"
#include "sim/simulation.h"
#include "verify/diff.h"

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

static bool compare(Reader *golden, FILE *rows, Verdict *verdict, Error *error)
{
    Reader *actual = reader_open_stream(rows, "this run", error);
    Buffer report = {0};
    DiffResult result =
        actual ? diff_compare(golden, actual, &(DiffOptions){.tolerance = TOLERANCE_DEFAULT},
                              &report, error)
               : DIFF_FAILED;
    /* The last line of a report may suggest options, which only `diff` has. */
    for (const char *line = report.bytes; result == DIFF_DIFFERENT && *line;) {
        int length = (int)strcspn(line, "\n");
        const char *advice = strstr(line, "would pass with: --");
        if (!advice || line[length + 1])
            verdict_add(verdict, "%s%.*s", line == report.bytes ? "golden: " : "  ", length, line);
        line += length + 1;
    }
    buffer_free(&report);
    reader_close(actual);
    return result != DIFF_FAILED;
}

bool golden_check(const Model *model, const char *path, int thread_count, Verdict *verdict,
                  Error *error)
{
    if (access(path, F_OK) != 0 && errno == ENOENT) {
        verdict_add(verdict, "golden: %s is missing; write it with --update", path);
        return true;
    }
    Reader *golden = reader_open(path, error);
    Spool spool = {.file = golden ? scratch_open(error) : NULL};
    bool succeeded = spool.file && spool_rows(model, thread_count, &spool, verdict, error) &&
                     compare(golden, spool.file, verdict, error);
    if (spool.file)
        fclose(spool.file);
    reader_close(golden);
    return succeeded || FAIL_AT(error, "%s", model->name);
}
