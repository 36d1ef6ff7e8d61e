#include "plot/sheet.h"

#include "base/memory.h"
#include "base/number.h"
#include "base/order.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* More points than a picture has pixels. */
enum { MOST_ROWS = 1 << 21 };

const char *units_of(const char *column)
{
    static const struct {
        const char *names, *unit;
    } units[] = {
        {"^(t|dt|age)$", "s"},
        {"^([xyz]|radius|altitude)$", "m"},
        {"^(v[xyz]|speed)$", "m/s"},
        {"^a[xyz]$", "m/s^2"},
        {"^mass$", "kg"},
        {"^volume$", "m^3"},
        {"^(latitude|longitude)$", "deg"},
        {"^((kinetic|potential|total)_energy|(friction|impact)_work)$", "J"},
        {"^(normal_force|friction_force|.+_f[xyz])$", "N"},
    };
    for (int index = 0; index < COUNT_OF(units); index++) {
        regex_t pattern;
        if (regcomp(&pattern, units[index].names, REG_EXTENDED | REG_NOSUB) != 0)
            memory_exhausted();
        bool matches = regexec(&pattern, column, 0, NULL, 0) == 0;
        regfree(&pattern);
        if (matches)
            return units[index].unit;
    }
    return "";
}

Sheet sheet_create(Arena *arena, const char *name)
{
    return (Sheet){.arena = arena, .name = name, .bodies.arena = arena, .stride = 1};
}

SheetColumn *sheet_add_column(Sheet *sheet, const char *name, const char *unit)
{
    SheetColumn *column = ARENA_NEW(sheet->arena, SheetColumn, 1);
    *column = (SheetColumn){name, unit, NO_COLUMN,
                            .is_place = *unit && strlen(name) == 1 && strchr("xyz", *name),
                            .values = ARENA_NEW(sheet->arena, double, sheet->capacity)};
    LIST_PUSH(sheet->arena, sheet->columns, column);
    return column;
}

const SheetColumn *sheet_column(const Sheet *sheet, const char *name)
{
    FOR_EACH (column, sheet->columns)
        if (strcmp((*column)->name, name) == 0)
            return *column;
    int source;
    Error ambiguity; /* Adding such a column has already failed. */
    if (sheet->file && reference_find(sheet->file, name, &source, &ambiguity) &&
        source != NO_COLUMN)
        FOR_EACH (column, sheet->columns)
            if ((*column)->source == source)
                return *column;
    return NULL;
}

double sheet_spread(const Sheet *sheet, const SheetColumn *column)
{
    double least = INFINITY, most = -INFINITY;
    for (int row = 0; column && row < sheet->row_count; row++) {
        least = lesser(column->values[row], least);
        most = greater(column->values[row], most);
    }
    return most - least > 1e-9 * fmax(1, fabs(most)) ? most - least : 0;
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

typedef struct {
    double key;
    int row;
} KeyedRow;

static int compare_keys(const void *first, const void *second)
{
    const KeyedRow *a = first, *b = second;
    return a->key != b->key ? ORDER_OF(a->key, b->key) : ORDER_OF(a->row, b->row);
}

static void sort_along(RowList rows, const double *keys)
{
    KeyedRow *keyed = memory_allocate(rows.count, sizeof *keyed);
    for (int index = 0; index < rows.count; index++)
        keyed[index] = (KeyedRow){fmin(keys[rows.items[index]], INFINITY), rows.items[index]};
    qsort(keyed, rows.count, sizeof *keyed, compare_keys);
    for (int index = 0; index < rows.count; index++)
        rows.items[index] = keyed[index].row;
    free(keyed);
}

RowList *sheet_gather(Arena *arena, const Sheet *sheet, Groups groups, const SheetColumn *key)
{
    RowList *lists = ARENA_NEW(arena, RowList, groups.count);
    int *room = ARENA_NEW(arena, int, sheet->row_count);
    for (int row = 0; row < sheet->row_count; row++)
        lists[groups.of_row[row]].count++;
    for (int group = 0; group < groups.count; group++) {
        lists[group].items = room;
        room += lists[group].count;
        lists[group].count = 0;
    }
    for (int row = 0; row < sheet->row_count; row++) {
        RowList *own = &lists[groups.of_row[row]];
        own->items[own->count++] = row;
    }
    for (int group = 0; key && group < groups.count; group++)
        sort_along(lists[group], key->values);
    return lists;
}

static void keep_extremes(const Sheet *sheet, const int *rows, int count, bool *is_kept)
{
    is_kept[rows[0]] = is_kept[rows[count - 1]] = true;
    FOR_EACH (column, sheet->columns) {
        const double *values = (*column)->values;
        int least = rows[0], most = rows[0];
        for (const int *row = rows; row < rows + count; row++) {
            least = values[*row] < values[least] || isnan(values[least]) ? *row : least;
            most = values[*row] > values[most] || isnan(values[most]) ? *row : most;
        }
        is_kept[least] = is_kept[most] = true;
    }
}

/* Cuts each body's rows into longer stretches, and keeps the ends and the extremes of each. */
static void thin(Sheet *sheet)
{
    Arena scratch = {0};
    sheet->stride *= sheet->stride == 1 ? 8 * (sheet->columns.count + 1) : 2;
    bool *is_kept = ARENA_NEW(&scratch, bool, sheet->row_count);
    const RowList *lists = sheet_gather(&scratch, sheet, sheet_body_groups(sheet), NULL);
    for (const RowList *own = lists; own < lists + sheet->bodies.texts.count; own++) {
        for (int first = 0, end = 0; first < own->count; first = end) {
            int64_t stretch = sheet->ordinals[own->items[first]] / sheet->stride;
            while (end < own->count && sheet->ordinals[own->items[end]] / sheet->stride == stretch)
                end++;
            keep_extremes(sheet, own->items + first, end - first, is_kept);
        }
    }
    int kept = 0;
    for (int row = 0; row < sheet->row_count; row++) {
        sheet->body_of_row[kept] = sheet->body_of_row[row];
        sheet->ordinals[kept] = sheet->ordinals[row];
        FOR_EACH (column, sheet->columns)
            (*column)->values[kept] = (*column)->values[row];
        kept += is_kept[row];
    }
    sheet->row_count = sheet->thinned_count = kept;
    arena_free(&scratch);
}

static void grow(Sheet *sheet)
{
    int count = sheet->capacity;
    sheet->capacity = count ? 2 * count : 1;
    sheet->body_of_row = arena_grow(sheet->arena, sheet->body_of_row, count, sizeof(int));
    sheet->ordinals = arena_grow(sheet->arena, sheet->ordinals, count, sizeof(int64_t));
    FOR_EACH (column, sheet->columns)
        (*column)->values = arena_grow(sheet->arena, (*column)->values, count, sizeof(double));
}

int sheet_add_row(Sheet *sheet, const char *body)
{
    /* Very many bodies leave little to thin, so the next try waits until the rows have doubled. */
    if (!sheet->keeps_all && sheet->row_count >= MOST_ROWS &&
        sheet->row_count / 2 >= sheet->thinned_count)
        thin(sheet);
    if (sheet->row_count == sheet->capacity)
        grow(sheet);
    int row = sheet->row_count++, number = names_index(&sheet->bodies, body);
    if (number == sheet->rows_seen.count)
        LIST_PUSH(sheet->arena, sheet->rows_seen, 0);
    sheet->body_of_row[row] = number;
    sheet->ordinals[row] = sheet->rows_seen.items[number]++;
    return row;
}
