#include "plot/reading.h"

#include "base/memory.h"
#include "base/suggestion.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

/* A statistic such as `x_mean` has the unit of its column. */
static const char *unit_in(const Sheet *sheet, const char *name)
{
    const char *end = sheet->kind == SHEET_STATISTICS ? strrchr(name, '_') : NULL;
    return units_of(end ? text_between(sheet->arena, name, end) : name);
}

static SheetColumn *add_column(Sheet *sheet, int source)
{
    FOR_EACH (column, sheet->columns)
        if ((*column)->source == source)
            return *column;
    const char *name = reference_column_name(sheet->file, source);
    SheetColumn *column = sheet_add_column(sheet, name, unit_in(sheet, name));
    column->source = source;
    return column;
}

static int source_named(const Reference *file, const char *name)
{
    for (int source = reference_column_count(file) - 1; source >= 0; source--)
        if (strcmp(reference_column_name(file, source), name) == 0)
            return source;
    return NO_COLUMN;
}

static bool has_both(const Reference *file, const char *first, const char *second)
{
    return source_named(file, first) != NO_COLUMN && source_named(file, second) != NO_COLUMN;
}

/* People also write "T". Beside `step`, such a column is a user's own output. */
static int source_of_time(const Reference *file)
{
    int source = source_named(file, "t");
    if (source != NO_COLUMN || source_named(file, "step") != NO_COLUMN)
        return source;
    Error ambiguity;
    return reference_find(file, "t", &source, &ambiguity) ? source : NO_COLUMN;
}

void reading_open(Sheet *sheet, Arena *arena, const Reference *file)
{
    *sheet = sheet_create(arena, reader_name(reference_reader(file)));
    sheet->file = file;
    sheet->kind = has_both(file, "run", "ended_by")   ? SHEET_SWEEP
                  : has_both(file, "count", "missed") ? SHEET_STATISTICS
                  : has_both(file, "event", "detail") ? SHEET_EVENTS
                                                      : SHEET_TRAJECTORY;
    if (sheet_is_study(sheet)) {
        sheet->keeps_all = true;
        reading_include_all(sheet);
        return;
    }
    int time = source_of_time(file);
    sheet->time = time == NO_COLUMN ? NULL : add_column(sheet, time);
}

/* A unit in brackets, as in "v (m/s)", does not make one. */
static bool looks_like_formula(const char *name)
{
    const char *sign = strpbrk(name, "=*^/([");
    return sign && *sign != '[' && !(*sign == '(' && sign > name && sign[-1] == ' ');
}

bool reading_require(Sheet *sheet, const char *name, Error *error)
{
    int source;
    Reader *reader = reference_reader(sheet->file);
    bool is_found = reader_require(reader, name, &source, error);
    /* Names match whatever their punctuation, so "-vz" would draw vz. */
    if (is_found ? *name == '-' && *reader_column_name(reader, source) != '-'
                 : looks_like_formula(name))
        return FAIL_INPUT(error,
                          "\"%.80s\" is a formula; plot the scenario itself, or make it a column, "
                          "with --columns LABEL=FORMULA on `run` or `sweep`",
                          name);
    return is_found && reading_include(sheet, name, error);
}

bool reading_include(Sheet *sheet, const char *name, Error *error)
{
    int source;
    if (!reference_find(sheet->file, name, &source, error))
        return false;
    if (source != NO_COLUMN)
        add_column(sheet, source);
    return true;
}

void reading_include_all(Sheet *sheet)
{
    static const char *const words[] = {"", "body", "final_body", "ended_by", "event", "detail"};
    for (int source = 0; source < reference_column_count(sheet->file); source++) {
        bool is_of_words = false;
        for (int index = 0; index < COUNT_OF(words); index++)
            is_of_words |= strcmp(reference_column_name(sheet->file, source), words[index]) == 0;
        if (!is_of_words)
            add_column(sheet, source);
    }
}

static bool read_row(Sheet *sheet, const char *body, Error *error)
{
    int row = sheet_add_row(sheet, body);
    FOR_EACH (column, sheet->columns) {
        Cell cell;
        if (!reference_cell(sheet->file, (*column)->source, &cell, error))
            return false;
        /* Asking for the number in a text says what is wrong with it. */
        if (cell.text && *cell.text && !(*column)->fault &&
            !reference_number(sheet->file, (*column)->source, &cell.number, error))
            (*column)->fault = arena_text(sheet->arena, error->message);
        (*column)->values[row] = cell.text ? NAN : sheet_value(cell.number);
    }
    return true;
}

/* As in a scenario, the name of a group stands for NAME.0, NAME.1 and so on. */
static bool answers_to(const char *body, const char *name)
{
    if (!text_starts_with(body, name))
        return false;
    const char *rest = body + strlen(name);
    return !*rest || (*rest == '.' && rest[1] && !rest[1 + text_digit_count(rest + 1)]);
}

static bool is_chosen(const PlotOptions *options, const char *body)
{
    for (int index = 0; index < options->body_count; index++)
        if (answers_to(body, options->bodies[index]))
            return true;
    return !options->body_count;
}

static bool check_body(const Sheet *sheet, const Names *others, const char *name, Error *error)
{
    FOR_EACH (body, sheet->bodies.texts)
        if (answers_to(*body, name))
            return true;
    Suggestion suggestion = {.typed = name};
    FOR_EACH (body, others->texts)
        suggestion_offer(&suggestion, *body);
    return FAIL_INPUT(error, "--body: %s has no body \"%.80s\"%s", sheet->name, name,
                      suggestion_or(&suggestion, "; give a name from its column \"body\""));
}

bool reading_finish(Sheet *sheet, const PlotOptions *options, Error *error)
{
    Reader *reader = reference_reader(sheet->file);
    int body_column;
    if (!reference_find(sheet->file, "body", &body_column, error))
        return false;
    sheet->keeps_all |= plot_is_statistical(options);
    Names others = {.arena = sheet->arena};
    ReadResult result;
    while ((result = reader_next(reader, error)) == READ_ROW) {
        const char *name = body_column == NO_COLUMN ? "" : reference_text(sheet->file, body_column);
        if (body_column != NO_COLUMN && !is_chosen(options, name))
            names_index(&others, name);
        else if (!read_row(sheet, name, error))
            return false;
    }
    if (result != READ_END)
        return false;
    for (int index = 0; sheet->file != options->overlay && index < options->body_count; index++)
        if (!check_body(sheet, &others, options->bodies[index], error))
            return false;
    /* A run in which nothing happened has an empty log. */
    return sheet->row_count || sheet->kind == SHEET_EVENTS ||
           FAIL_INPUT(error, "%s: there are no rows %s", sheet->name,
                      others.texts.count ? "of the bodies that --body names" : "below the header");
}
