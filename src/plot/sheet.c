#include "plot/sheet.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <regex.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *units_of(const char *column)
{
    static const struct {
        const char *names, *unit;
    } units[] = {
        {"t|dt|age", "s"},
        {"[xyz]|radius", "m"},
        {"v[xyz]|speed", "m/s"},
        {"a[xyz]", "m/s^2"},
        {"mass", "kg"},
        {"kinetic_energy", "J"},
        {"normal_force|friction_force|.+_f[xyz]", "N"},
    };
    for (int index = 0; index < COUNT_OF(units); index++) {
        char text[128];
        snprintf(text, sizeof text, "^(%s)(_(mean|sd|min|max|p[0-9]+))?$", units[index].names);
        regex_t pattern;
        if (regcomp(&pattern, text, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
            memory_exhausted();
        bool matches = regexec(&pattern, column, 0, NULL, 0) == 0;
        regfree(&pattern);
        if (matches)
            return units[index].unit;
    }
    return "";
}

/* More points than a picture has pixels. */
enum { MOST_ROWS = 1 << 21 };

static SheetColumn *add_column(Sheet *sheet, int source)
{
    FOR_EACH (column, sheet->columns)
        if ((*column)->source == source)
            return *column;
    SheetColumn *column = ARENA_NEW(sheet->arena, SheetColumn, 1);
    *column = (SheetColumn){.name = reference_column_name(sheet->file, source), .source = source};
    LIST_PUSH(sheet->arena, sheet->columns, column);
    return column;
}

bool sheet_open(Sheet *sheet, Arena *arena, const Reference *file, Error *error)
{
    *sheet = (Sheet){.arena = arena, .file = file, .bodies.arena = arena, .stride = 1};
    int run, ended_by, count, missed, body;
    if (!reference_find(file, "run", &run, error) ||
        !reference_find(file, "ended_by", &ended_by, error) ||
        !reference_find(file, "count", &count, error) ||
        !reference_find(file, "missed", &missed, error) ||
        !reference_find(file, "body", &body, error))
        return false;
    int first = 0, end = 0;
    if (run != NO_COLUMN && ended_by != NO_COLUMN) {
        sheet->kind = SHEET_SWEEP;
        first = run + 1;
        end = ended_by - 1;
    } else if (count != NO_COLUMN && missed != NO_COLUMN) {
        sheet->kind = SHEET_STATISTICS;
        end = count;
    }
    /* The parameters come before the results, of which there is at least one. With --columns, only
     * a name tells where those start. */
    for (int source = first; source < end && source != body; source++) {
        const char *name = reference_column_name(file, source);
        if (strcmp(name, "step") == 0 || strcmp(name, "t") == 0 ||
            (body == NO_COLUMN && *units_of(name)))
            break;
        add_column(sheet, source)->is_parameter = true;
    }
    return true;
}

bool sheet_require(Sheet *sheet, const char *name, Error *error)
{
    int source;
    Reader *reader = reference_reader(sheet->file);
    bool is_found = reader_require(reader, name, &source, error);
    /* Names match whatever their punctuation, so "-vz" would draw vz. */
    if (is_found ? *name == '-' && *reader_column_name(reader, source) != '-'
                 : strpbrk(name, "=*^") != NULL)
        return FAIL_INPUT(error,
                          "\"%.80s\" is a formula; make it a column, with --columns LABEL=FORMULA "
                          "on `run` or `sweep`",
                          name);
    return is_found && sheet_include(sheet, name, error);
}

bool sheet_include(Sheet *sheet, const char *name, Error *error)
{
    int source;
    if (!reference_find(sheet->file, name, &source, error))
        return false;
    if (source != NO_COLUMN)
        add_column(sheet, source);
    return true;
}

const SheetColumn *sheet_column(const Sheet *sheet, const char *name)
{
    int source;
    Error ambiguity; /* Adding such a column has already failed. */
    if (reference_find(sheet->file, name, &source, &ambiguity))
        FOR_EACH (column, sheet->columns)
            if ((*column)->source == source)
                return *column;
    return NULL;
}

/* Keeps every other row of each body. */
static void thin(Sheet *sheet)
{
    bool *drops_next = memory_allocate(sheet->bodies.texts.count, sizeof(bool));
    int kept = 0;
    for (int row = 0; row < sheet->row_count; row++) {
        int body = sheet->body_of_row[row];
        drops_next[body] = !drops_next[body];
        if (!drops_next[body])
            continue;
        sheet->body_of_row[kept] = body;
        FOR_EACH (column, sheet->columns)
            (*column)->values[kept] = (*column)->values[row];
        kept++;
    }
    free(drops_next);
    sheet->row_count = kept;
    sheet->stride *= 2;
}

static bool add_row(Sheet *sheet, int body, int *capacity, Error *error)
{
    int row = sheet->row_count++;
    if (row == *capacity) {
        *capacity = row ? 2 * row : 1;
        sheet->body_of_row = arena_grow(sheet->arena, sheet->body_of_row, row, sizeof(int));
        FOR_EACH (column, sheet->columns)
            (*column)->values = arena_grow(sheet->arena, (*column)->values, row, sizeof(double));
    }
    sheet->body_of_row[row] = body;
    FOR_EACH (column, sheet->columns) {
        Cell cell;
        if (!reference_cell(sheet->file, (*column)->source, &cell, error))
            return false;
        /* Asking for the number in a text says what is wrong with it. */
        if (cell.text && *cell.text)
            return reference_number(sheet->file, (*column)->source, &cell.number, error);
        (*column)->values[row] = isfinite(cell.number) ? cell.number : NAN;
    }
    return true;
}

bool sheet_read(Sheet *sheet, Error *error)
{
    Reader *reader = reference_reader(sheet->file);
    int body_column, capacity = 0;
    if (!reference_find(sheet->file, "body", &body_column, error))
        return false;
    LIST(int64_t) rows_seen = {0};
    LIST_PUSH(sheet->arena, rows_seen, 0);
    ReadResult result;
    while ((result = reader_next(reader, error)) == READ_ROW) {
        const char *name = body_column == NO_COLUMN ? "" : reference_text(sheet->file, body_column);
        int body = names_index(&sheet->bodies, name);
        if (body == rows_seen.count)
            LIST_PUSH(sheet->arena, rows_seen, 0);
        /* Thinning leaves each body a row, so it helps only while they have several. */
        if (sheet->row_count >= MOST_ROWS && sheet->row_count / 4 >= rows_seen.count)
            thin(sheet);
        if (rows_seen.items[body]++ % sheet->stride == 0 && !add_row(sheet, body, &capacity, error))
            return false;
    }
    return result == READ_END &&
           (sheet->row_count ||
            FAIL_INPUT(error, "%s: there are no rows below the header", reader_name(reader)));
}

Groups sheet_split(const Sheet *sheet, Groups groups, const SheetColumn *column)
{
    Arena scratch = {0};
    Names keys = {.arena = &scratch};
    int *of_row = ARENA_NEW(sheet->arena, int, sheet->row_count);
    for (int row = 0; row < sheet->row_count; row++) {
        char key[2 * NUMBER_ROOM];
        char *end = number_write_whole(key, groups.of_row ? groups.of_row[row] : 0);
        *end = ' ';
        NumberText value = number_text(column->values[row]);
        memcpy(end + 1, value.text, sizeof value.text);
        of_row[row] = names_index(&keys, key);
    }
    arena_free(&scratch);
    return (Groups){of_row, keys.texts.count};
}
