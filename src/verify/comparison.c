#include "verify/comparison.h"

#include "base/memory.h"

#include <strings.h>

static bool find_pair(const Comparison *comparison, const char *name, ColumnPair *pair,
                      Error *error)
{
    return reference_find(comparison->files[EXPECTED], name, &pair->in[EXPECTED], error) &&
           reference_find(comparison->files[ACTUAL], name, &pair->in[ACTUAL], error);
}

/* A name that neither file has is a slip of the user's, and no difference between them. */
static bool find_typed_pair(const Comparison *comparison, const char *option, const char *name,
                            ColumnPair *pair, Error *error)
{
    bool is_found = find_pair(comparison, name, pair, error);
    if (is_found && pair->in[EXPECTED] == NO_COLUMN)
        is_found =
            reader_require(comparison_reader(comparison, ACTUAL), name, &pair->in[ACTUAL], error);
    return is_found || FAIL_AT(error, "%s", option);
}

static bool holds_names(const char *column)
{
    static const char *const names[] = {"body", "event", "detail", "ended_by"};
    for (int index = 0; index < COUNT_OF(names); index++)
        if (strcasecmp(column, names[index]) == 0)
            return true;
    return false;
}

static Compared *find_compared(const Comparison *comparison, ColumnPair pair)
{
    int place = pair.in[ACTUAL] == NO_COLUMN ? 0 : comparison->compared_at[pair.in[ACTUAL]];
    return place ? &comparison->compared.items[place - 1] : NULL;
}

static void add_pair(Comparison *comparison, const char *name, ColumnPair pair)
{
    if (!comparison_shares(pair)) {
        Side lacking = pair.in[ACTUAL] == NO_COLUMN ? ACTUAL : EXPECTED;
        LIST_PUSH(comparison->arena, comparison->missing[lacking], name);
    } else if (!find_compared(comparison, pair)) {
        name = reference_column_name(comparison->files[ACTUAL], pair.in[ACTUAL]);
        LIST_PUSH(comparison->arena, comparison->compared,
                  (Compared){.name = name,
                             .columns = pair,
                             .tolerance = comparison->tolerance,
                             .is_text = holds_names(name)});
        comparison->compared_at[pair.in[ACTUAL]] = comparison->compared.count;
    }
}

static bool add_chosen_columns(Comparison *comparison, const DiffOptions *options, Error *error)
{
    for (int index = 0; index < options->column_count; index++) {
        const char *name = options->columns[index];
        ColumnPair pair;
        if (!find_typed_pair(comparison, "--columns", name, &pair, error))
            return false;
        if (comparison->by_name && holds_names(name))
            return FAIL_INPUT(error, "--columns: --by cannot interpolate \"%s\"", name);
        add_pair(comparison, name, pair);
    }
    return true;
}

static void leave_out(Comparison *comparison, Side side, int column)
{
    LIST_PUSH(comparison->arena, comparison->left_out[side],
              reference_column_label(comparison->files[side], column));
}

/* ACTUAL's column of the same name as one of EXPECTED's, or NO_COLUMN. */
static bool find_partner(const Comparison *comparison, int column, int *partner, Error *error)
{
    const Reference *expected = comparison->files[EXPECTED], *actual = comparison->files[ACTUAL];
    int back = NO_COLUMN;
    if (!reference_find(actual, reference_column_name(expected, column), partner, error) ||
        (*partner != NO_COLUMN &&
         !reference_find(expected, reference_column_name(actual, *partner), &back, error)))
        return false;
    /* With "t" and "T" in one file and "t" in the other, only the exact name has a partner. */
    if (back != column)
        *partner = NO_COLUMN;
    return true;
}

/* Whether --by uses the column to find ACTUAL's rows. */
static bool places_rows(const Comparison *comparison, int column)
{
    return comparison->by_name &&
           (column == comparison->by.in[EXPECTED] ||
            (column == comparison->body.in[EXPECTED] && comparison_shares(comparison->body)));
}

static bool is_wanted(const Comparison *comparison, ColumnPair pair)
{
    const Reference *expected = comparison->files[EXPECTED];
    int column = pair.in[EXPECTED];
    ReferenceKind kind = reference_column_kind(expected, column);
    if (kind == REFERENCE_SOURCE || kind == REFERENCE_HIDDEN)
        return false;
    if (!comparison_shares(pair))
        return kind == REFERENCE_MAPPED || !comparison->by_name;
    /* Two runs with different steps are what --by is for. */
    return !comparison->by_name || (column != comparison->step.in[EXPECTED] &&
                                    !holds_names(reference_column_name(expected, column)));
}

static bool add_all_columns(Comparison *comparison, Error *error)
{
    const Reference *expected = comparison->files[EXPECTED], *actual = comparison->files[ACTUAL];
    bool *has_partner = ARENA_NEW(comparison->arena, bool, reference_column_count(actual));
    for (int column = 0; column < reference_column_count(expected); column++) {
        ReferenceKind kind = reference_column_kind(expected, column);
        ColumnPair pair = {{column, NO_COLUMN}};
        if (places_rows(comparison, column))
            continue;
        if (kind != REFERENCE_HIDDEN && !find_partner(comparison, column, &pair.in[ACTUAL], error))
            return false;
        if (comparison_shares(pair))
            has_partner[pair.in[ACTUAL]] = true;
        if (is_wanted(comparison, pair))
            add_pair(comparison, reference_column_name(expected, column), pair);
        else if (kind != REFERENCE_SOURCE || comparison_shares(pair))
            leave_out(comparison, EXPECTED, column);
    }
    for (int column = 0; column < reference_column_count(actual) && !comparison->by_name; column++)
        if (reference_column_kind(actual, column) == REFERENCE_HIDDEN)
            leave_out(comparison, ACTUAL, column);
        else if (!has_partner[column])
            add_pair(comparison, reference_column_name(actual, column),
                     (ColumnPair){{NO_COLUMN, column}});
    return true;
}

static bool set_tolerances(Comparison *comparison, const DiffOptions *options, Error *error)
{
    for (int index = 0; index < options->column_tolerance_count; index++) {
        ColumnTolerance given = options->column_tolerances[index];
        ColumnPair pair;
        if (!find_typed_pair(comparison, "--tolerance", given.column, &pair, error))
            return false;
        Compared *compared = find_compared(comparison, pair);
        if (compared) {
            compared->tolerance = given.tolerance;
            compared->has_own_tolerance = true;
        }
    }
    return true;
}

static bool find_keys(Comparison *comparison, Error *error)
{
    const char *by = comparison->by_name;
    int *columns = comparison->by.in;
    if (by && !(reference_require(comparison->files[EXPECTED], by, &columns[EXPECTED], error) &&
                reader_require(comparison_reader(comparison, ACTUAL), by, &columns[ACTUAL], error)))
        return FAIL_AT(error, "--by");
    return find_pair(comparison, "step", &comparison->step, error) &&
           find_pair(comparison, "body", &comparison->body, error) &&
           find_pair(comparison, "t", &comparison->time, error);
}

bool comparison_plan(Comparison *comparison, Arena *arena, Reader *expected, Reader *actual,
                     const DiffOptions *options, Error *error)
{
    *comparison =
        (Comparison){.arena = arena, .tolerance = options->tolerance, .by_name = options->by};
    comparison->compared_at = ARENA_NEW(arena, int, reader_column_count(actual));
    comparison->files[ACTUAL] = reference_create(arena, actual, NULL, 0, error);
    comparison->files[EXPECTED] =
        reference_create(arena, expected, options->maps, options->map_count, error);
    if (!comparison->files[EXPECTED] || !find_keys(comparison, error))
        return false;
    if (!(options->column_count ? add_chosen_columns(comparison, options, error)
                                : add_all_columns(comparison, error)))
        return false;
    if (!comparison->compared.count && !comparison_lacks_columns(comparison))
        return FAIL_INPUT(error,
                          "%s and %s share no column to compare; make one with --map, such "
                          "as --map 'z=height_ft*0.3048'",
                          reader_name(expected), reader_name(actual));
    return set_tolerances(comparison, options, error);
}
