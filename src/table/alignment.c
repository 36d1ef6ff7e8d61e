#include "table/alignment.h"

#include "base/order.h"
#include "table/notes.h"

static void widen(Stretch *column, Stretch field)
{
    column->first = (int)lesser_whole(column->first, field.first);
    column->end = (int)greater_whole(column->end, field.end);
}

Alignment alignment_measure(Arena *arena, RowSource source, int skipped)
{
    TextRows rows;
    source.rest = NULL;
    rows_start(&rows, source);
    Error ignored; /* The real reading will meet it again. */
    int count = rows_next(&rows, &ignored) == READ_ROW ? rows.count - skipped : 0;
    Stretch *columns = ARENA_NEW(arena, Stretch, count);
    for (int column = 0; column < count; column++)
        columns[column] = rows_stretch(&rows, column + skipped);
    while (rows_next(&rows, &ignored) == READ_ROW && (rows.is_marked || !notes_has_label(&rows)))
        for (int column = 0; rows.count == count && !rows.is_marked && column < count; column++)
            widen(&columns[column], rows_stretch(&rows, column));
    rows_free(&rows);
    for (int column = 1; column < count; column++)
        if (columns[column].first < columns[column - 1].end)
            return (Alignment){0};
    return (Alignment){columns, ARENA_NEW(arena, int, count), count};
}

bool alignment_place(const Alignment *alignment, TextRows *rows)
{
    const Stretch *columns = alignment->columns;
    for (int field = 0, column = 0; field < rows->count; field++, column++) {
        Stretch own = rows_stretch(rows, field);
        while (column < alignment->count && columns[column].end <= own.first)
            column++;
        if (column >= alignment->count || own.end <= columns[column].first ||
            (column && own.first < columns[column - 1].end) ||
            (column + 1 < alignment->count && own.end > columns[column + 1].first))
            return false;
        alignment->places[field] = column;
    }
    rows_spread(rows, alignment->places, alignment->count);
    return true;
}
