/* An entry of `bodies` with a `file` is one group, with a body for each row. A column is a formula
 * that looks its value up by the body's index, so no row costs more than its numbers. */
#include "scenario/sections.h"
#include "scenario/selection.h"
#include "table/records.h"
#include "table/spelling.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { ROLE_VELOCITY = 3, ROLE_MASS = 6, ROLE_LIFETIME = 10 };

static const char *const roles[] = {"x",    "y",      "z",    "vx",     "vy",       "vz",
                                    "mass", "radius", "area", "volume", "lifetime", NULL};

typedef struct {
    Reader *reader;
    const Value *entry;
    const char *path;
    Records records;
    BodyFile *result;
} Loading;

static Node look_up(const Loading *loading, const RecordColumn *column)
{
    Reader *reader = loading->reader;
    int count = loading->records.lines.count;
    OperationArray values = {arena_copy(reader->arena, column->numbers, count, sizeof(double)),
                             count};
    return graph_apply_array(reader->graph, OP_LOOKUP, reader->scene->body.index, values);
}

static void refuse_key_too(const Loading *loading, const RecordColumn *column, Value key)
{
    if (key.json)
        value_fail(&key, "the column \"%s\" of %s gives this too; leave out one of them",
                   column->name, loading->path);
}

static void check_values(const Loading *loading, const RecordColumn *column)
{
    bool is_positive = column->role == ROLE_MASS || column->role == ROLE_LIFETIME;
    for (int row = 0; row < loading->records.lines.count; row++) {
        double value = column->numbers[row];
        if (column->role < ROLE_MASS ? !isnan(value) : is_positive ? value > 0 : value >= 0)
            continue;
        value_fail(loading->entry, "%s: line %" PRId64 ", column \"%s\": %s", loading->path,
                   loading->records.lines.items[row], column->name,
                   isnan(value)  ? "there is a gap; fill it in, or remove the row or the column"
                   : is_positive ? "it must be a positive number"
                                 : "it must be 0 or more");
        return;
    }
}

static void add_starting_value(const Loading *loading, const RecordColumn *column)
{
    const char *key = column->role < ROLE_VELOCITY ? "position"
                      : column->role < ROLE_MASS   ? "velocity"
                                                   : roles[column->role];
    refuse_key_too(loading, column, value_key(loading->entry, key));
    if (column->role == ROLE_MASS)
        refuse_key_too(loading, column, value_key(loading->entry, "density"));
    if (column->fault)
        value_fail(loading->entry, "%s", column->fault);
    check_values(loading, column);
    scope_add(loading->reader->arena, &loading->result->values, roles[column->role],
              look_up(loading, column));
}

static bool is_name_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Whether any text within `json` has this word. */
static bool mentions(const cJSON *json, const char *word)
{
    const char *text = cJSON_IsString(json) ? json->valuestring : "";
    for (const char *found = text; (found = strstr(found, word)); found++)
        if ((found == text || !is_name_letter(found[-1])) && !is_name_letter(found[strlen(word)]))
            return true;
    for (const cJSON *item = json->child; item; item = item->next)
        if (!(item->string && strcmp(item->string, "description") == 0) && mentions(item, word))
            return true;
    return false;
}

/* A column of numbers with a slip in it must not pass for text if a formula wants it. */
static void add_property(const Loading *loading, const RecordColumn *column)
{
    Reader *reader = loading->reader;
    const char *name = formula_is_name(column->name)
                           ? arena_text(reader->arena, column->name)
                           : spelling_plain_name(reader->arena, column->name);
    if (!column->number_count || !formula_is_name(name) || !strcmp(name, "step") ||
        !strcmp(name, "t"))
        return;
    const char *fault = column->fault;
    if (!fault && scope_find(&loading->result->properties, name))
        fault = arena_format(reader->arena, "%s: two columns are both \"%s\"; rename one",
                             loading->path, name);
    if (fault && mentions(reader->top.json, name))
        value_fail(loading->entry, "%s", fault);
    if (fault)
        return;
    Value properties = value_key(loading->entry, "properties");
    refuse_key_too(loading, column,
                   (Value){properties.document,
                           cJSON_GetObjectItemCaseSensitive(properties.json, name), &properties,
                           .name = name});
    Node node = look_up(loading, column);
    const Name *other = scope_find(&reader->constants, name);
    if (other && !other->refusal && !name_is_table(other)) /* A gap takes the parameter. */
        node = graph_apply(reader->graph, OP_HOLD, node, other->node, 0);
    scope_add(reader->arena, &loading->result->properties, name, node);
}

static void take_names(const Loading *loading, Group *group, int number)
{
    Reader *reader = loading->reader;
    int count = loading->records.names.count;
    const char **names = ARENA_NEW(reader->arena, const char *, count);
    for (int row = 0; row < count && !reader->document.failed; row++) {
        Value place = {&reader->document, .name = NULL};
        names[row] = value_name(&place, loading->records.names.items[row]);
        if (!reader->document.failed && !selection_add_row(reader, names[row], number, row))
            value_fail(&place, "an earlier row is also called \"%.80s\"; names must be unique",
                       names[row]);
        if (reader->document.failed)
            error_prefix(reader->document.error, "%s: %s: line %" PRId64,
                         value_place(loading->entry), loading->path,
                         loading->records.lines.items[row]);
    }
    group->row_names = count ? names : NULL;
}

/* Without a header no column is a starting value, and every body would start alike. */
static void check_numbered_columns_are_used(const Loading *loading)
{
    FOR_EACH (column, loading->records.columns)
        if (mentions(loading->reader->top.json, column->name))
            return;
    value_fail(loading->entry,
               "%s: there is no header; name the columns, such as x,y,z, or use c1, c2, ... in "
               "this entry's keys",
               loading->path);
}

void read_body_file(Reader *reader, const Value *entry, Group *group, int number)
{
    if (!value_key(entry, "file").json)
        return;
    value_exclude(entry, "file", "count");
    Loading loading = {reader, entry, find_file(reader, entry),
                       .result = ARENA_NEW(reader->arena, BodyFile, 1)};
    Arena scratch = {0};
    if (!reader->document.failed &&
        !records_read(&scratch, loading.path, roles, &loading.records, reader->document.error))
        document_fail(&reader->document, entry);
    FOR_EACH (column, loading.records.columns) {
        if (reader->document.failed)
            break;
        if (column->role >= 0)
            add_starting_value(&loading, column);
        else
            add_property(&loading, column);
    }
    if (loading.records.lacks_header)
        check_numbered_columns_are_used(&loading);
    take_names(&loading, group, number);
    group->count = graph_constant(reader->graph, loading.records.lines.count);
    group->is_numbered = true;
    group->file = loading.result;
    arena_free(&scratch);
}

void body_file_add_properties(Reader *reader, const Group *group, Scope *properties, Scope *others)
{
    if (!group->file)
        return;
    FOR_EACH (column, group->file->properties.names)
        scope_define(&reader->scratch,
                     scope_find(&reader->refusals, column->text) ? others : properties, *column);
}

void body_file_place(const Group *group, Node *fields)
{
    for (int role = 0; group->file && role < ROLE_MASS; role++) {
        const Name *column = scope_find(&group->file->values, roles[role]);
        if (column)
            fields[FIELD_POSITION + role] = column->node;
    }
}
