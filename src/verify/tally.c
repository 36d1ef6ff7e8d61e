#include "verify/tally.h"

#include "base/text.h"

#include <string.h>

Tally tally_create(const Comparison *comparison)
{
    return (Tally){.comparison = comparison,
                   .columns =
                       ARENA_NEW(comparison->arena, ColumnTally, comparison->compared.count)};
}

static Excerpt excerpt_of(const char *text)
{
    Excerpt excerpt = {{0}};
    size_t length = text ? strnlen(text, sizeof excerpt.text - 1) : 0;
    /* Cut between characters, so that the report stays valid UTF-8. */
    while (length > 0 && text_is_continuation(text[length]))
        length--;
    for (size_t index = 0; index < length; index++)
        excerpt.text[index] = text[index];
    return excerpt;
}

static KeptPlace keep_place(const Place *place)
{
    KeptPlace kept = {*place, excerpt_of(place->body)};
    kept.place.body = NULL;
    return kept;
}

static void add_failure(Tally *tally, const Place *place, int index, Cell expected, Cell actual)
{
    const Compared *column = &tally->comparison->compared.items[index];
    Tolerance tolerance = column->tolerance, *needed = &tally->columns[index].needed;
    double difference = fabs(actual.number - expected.number), excess = INFINITY;
    if (isfinite(difference)) {
        double size = fabs(expected.number);
        excess = difference / tolerance_allowance(tolerance, size);
        needed->absolute = fmax(needed->absolute, difference - tolerance.relative * size);
        needed->relative = fmax(needed->relative, (difference - tolerance.absolute) / size);
    } else {
        difference = INFINITY;
    }
    bool is_first = !tally->failures || place->line < tally->first.where.place.line;
    bool is_worst = !tally->failures || excess > tally->worst.excess ||
                    (excess == tally->worst.excess && difference > tally->worst.difference);
    tally->failures++;
    tally->columns[index].failures++;
    if (!is_first && !is_worst)
        return;
    Finding finding = {.where = keep_place(place),
                       .column = column,
                       .numbers = {expected.number, actual.number},
                       .texts = {excerpt_of(expected.text), excerpt_of(actual.text)},
                       .is_text = {expected.text != NULL, actual.text != NULL},
                       .difference = difference,
                       .excess = excess};
    if (is_first)
        tally->first = finding;
    if (is_worst)
        tally->worst = finding;
}

void tally_row(Tally *tally, const Place *place, const Cell *expected, const Cell *actual)
{
    const Comparison *comparison = tally->comparison;
    tally->rows++;
    for (int index = 0; index < comparison->compared.count; index++) {
        Cell wanted = expected[index], found = actual[index];
        bool is_blank = wanted.text && !*wanted.text;
        if (comparison->by_name && is_blank) {
            tally->gaps++;
            continue;
        }
        tally->values++;
        tally->blanks += is_blank;
        double difference = fabs(found.number - wanted.number);
        if (difference > tally->columns[index].largest && isfinite(difference))
            tally->columns[index].largest = difference;
        bool passes = wanted.text && found.text
                          ? strcmp(wanted.text, found.text) == 0
                          : tolerance_passes(comparison->compared.items[index].tolerance,
                                             wanted.number, found.number);
        if (!passes)
            add_failure(tally, place, index, wanted, found);
    }
}

void tally_unpaired(Tally *tally, Side side, const Place *place)
{
    UnpairedRows *rows = &tally->unpaired[side];
    if (!rows->count++ || place->line < rows->first.place.line)
        rows->first = keep_place(place);
}

bool tally_passed(const Tally *tally)
{
    return !tally->failures && !tally->unpaired[EXPECTED].count && !tally->unpaired[ACTUAL].count &&
           !comparison_lacks_columns(tally->comparison);
}
