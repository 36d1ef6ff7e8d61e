#include "sim/csv.h"

#include "base/number.h"
#include "table/spelling.h"

#include <string.h>

/* A group's field, up to where a body's number would go. */
typedef struct BodyField {
    const char *start;
    int length;
    bool is_numbered, is_quoted;
    const struct BodyField *rows; /* In place of all that, where each body has its own name. */
} BodyField;

struct CsvFormat {
    Columns columns;
    int digits;
    BodyField *groups;
};

static BodyField field_of_name(Arena *arena, const char *name, bool is_numbered)
{
    const char *text = field_quote(arena, name);
    bool is_quoted = text != name;
    return (BodyField){text, (int)strlen(text) - is_quoted, is_numbered, .is_quoted = is_quoted};
}

static BodyField field_of_group(Arena *arena, const Model *model, const Group *group)
{
    if (!group->row_names)
        return field_of_name(arena, group->name, group->is_numbered);
    int count = (int)graph_value(model->scene.graph, group->count);
    BodyField *rows = ARENA_NEW(arena, BodyField, count);
    for (int row = 0; row < count; row++)
        rows[row] = field_of_name(arena, group->row_names[row], false);
    return (BodyField){.rows = rows};
}

static const BodyField *field_of_body(const CsvFormat *format, BodyId body)
{
    const BodyField *field = &format->groups[body.group];
    return field->rows ? &field->rows[body.index] : field;
}

const CsvFormat *csv_format_create(Arena *arena, const Model *model, Columns columns, int digits)
{
    CsvFormat *format = ARENA_NEW(arena, CsvFormat, 1);
    *format = (CsvFormat){columns, digits, ARENA_NEW(arena, BodyField, model->groups.count)};
    for (int index = 0; index < model->groups.count; index++)
        format->groups[index] = field_of_group(arena, model, &model->groups.items[index]);
    return format;
}

static char *write_number(const CsvFormat *format, char *text, double value)
{
    return format->digits ? number_write_rounded(text, value, format->digits)
                          : number_write(text, value);
}

static char *write_body(const CsvFormat *format, char *text, BodyId body)
{
    const BodyField *field = field_of_body(format, body);
    memcpy(text, field->start, field->length);
    text += field->length;
    if (field->is_numbered) {
        *text++ = '.';
        text = number_write_whole(text, body.index);
    }
    *text = '"';
    return text + field->is_quoted;
}

static void close_field(Buffer *text, char *end)
{
    *end = ',';
    text->size = end + 1 - text->bytes;
}

void csv_put_number(const CsvFormat *format, double value, Buffer *text)
{
    close_field(text, write_number(format, buffer_reserve(text, NUMBER_ROOM), value));
}

void csv_put_whole(int64_t value, Buffer *text)
{
    close_field(text, number_write_whole(buffer_reserve(text, NUMBER_ROOM), value));
}

void csv_put_body(const CsvFormat *format, BodyId body, Buffer *text)
{
    char *start = buffer_reserve(text, field_of_body(format, body)->length + 2 * NUMBER_ROOM);
    close_field(text, write_body(format, start, body));
}

void csv_put_text(const char *field, Buffer *text)
{
    Arena arena = {0};
    const char *quoted = field_quote(&arena, field);
    buffer_append(text, quoted, strlen(quoted));
    buffer_append(text, ",", 1);
    arena_free(&arena);
}

void csv_end_line(Buffer *text)
{
    text->bytes[text->size - 1] = '\n';
}

void csv_write_header(const CsvFormat *format, Buffer *text)
{
    FOR_EACH (column, format->columns)
        csv_put_text(column->label, text);
    csv_end_line(text);
}

/* A number that many rows share. */
typedef struct {
    char text[NUMBER_ROOM];
    size_t length;
} Repeated;

static char *write_repeated(char *text, const Repeated *repeated)
{
    memcpy(text, repeated->text, 32); /* A fixed size is a single move. */
    return text + repeated->length;
}

void csv_write_rows(const CsvFormat *format, const Rows *rows, Buffer *text)
{
    Repeated step = {0}, time = {0};
    step.length = number_write_whole(step.text, rows->step) - step.text;
    for (int row = 0; row < rows->count; row++) {
        if (row == 0 || rows->times[row] != rows->times[row - 1])
            time.length = write_number(format, time.text, rows->times[row]) - time.text;
        BodyId body = rows->bodies[row];
        char *end = buffer_reserve(text, (format->columns.count + 1) * NUMBER_ROOM +
                                             field_of_body(format, body)->length);
        for (int column = 0; column < format->columns.count; column++) {
            ColumnKind kind = format->columns.items[column].kind;
            if (kind == COLUMN_NUMBER)
                end = write_number(format, end, rows->values[column][row]);
            else if (kind == COLUMN_BODY)
                end = write_body(format, end, body);
            else
                end = write_repeated(end, kind == COLUMN_STEP ? &step : &time);
            *end++ = ',';
        }
        text->size = end - text->bytes;
        csv_end_line(text);
    }
}

void csv_write_event_header(Buffer *text)
{
    buffer_format(text, "t,body,event,detail,x,y,z,vx,vy,vz\n");
}

void csv_write_event(const CsvFormat *format, const Event *event, Buffer *text)
{
    double state[6];
    vec3_write(state, event->position);
    vec3_write(state + 3, event->velocity);
    csv_put_number(format, event->row.time, text);
    csv_put_body(format, event->row.body, text);
    csv_put_text(event->name, text);
    csv_put_text(event->detail, text);
    for (int index = 0; index < 6; index++)
        csv_put_number(format, state[index], text);
    csv_end_line(text);
}
