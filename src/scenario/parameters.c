#include "base/number.h"
#include "base/random.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "table/columns.h"
#include "table/lattice_file.h"

#include <string.h>

typedef struct {
    double *columns[2];
    int count;
} Points;

static Points read_points(Reader *reader, const Value *list)
{
    int size = cJSON_GetArraySize(list->json);
    Points points = {
        {ARENA_NEW(reader->arena, double, size), ARENA_NEW(reader->arena, double, size)}, 0};
    Setting setting = setting_of(reader, &reader->constants);
    FOR_ITEMS (point, list) {
        if (!cJSON_IsArray(point.json) || cJSON_GetArraySize(point.json) != 2)
            value_fail(&point, "a point is two numbers, [x, y], with no decimal comma");
        FOR_ITEMS (part, &point) {
            Node node = read_scalar(&setting, &part);
            if (!graph_is_constant(reader->graph, node))
                value_fail(&part, "a table is the same in every run of a study; scale its argument "
                                  "or its value by the parameter instead");
            points.columns[part.index][points.count] = graph_value(reader->graph, node);
        }
        points.count++;
    }
    return points;
}

/* The path of a table's file, which the model then lists among those that it has read. */
static const char *find_file(Reader *reader, const Value *table)
{
    Value file = value_key(table, "file");
    const char *path =
        source_path_beside(reader->arena, reader->source->path, value_text(&file, ""));
    if (strpbrk(value_text(&file, ""), "\\\b\f\n\r\t"))
        value_fail(&file, "write a path with /, not with backslashes");
    if (!file.json || !value_key(table, "x").json || !value_key(table, "y").json)
        value_fail(table, "a table needs \"points\", or a \"file\" with the names of its columns "
                          "\"x\" and \"y\"");
    LIST_PUSH(reader->arena, reader->model->files, path);
    return path;
}

static Points read_file(Reader *reader, const Value *table)
{
    Value x = value_key(table, "x"), y = value_key(table, "y");
    const char *path = find_file(reader, table), *names[2];
    names[0] = value_text(&x, NULL);
    names[1] = value_text(&y, NULL);
    Points points = {0};
    if (!reader->document.failed && !columns_read(reader->arena, path, names, 2, points.columns,
                                                  &points.count, reader->document.error))
        document_fail(&reader->document, table);
    return points;
}

/* NULL on failure. */
static const Lattice *read_lattice(Reader *reader, const Value *table)
{
    Value x = value_key(table, "x"), y = value_key(table, "y");
    const char *path = find_file(reader, table), *names[LATTICE_MOST_AXES + 1];
    int count = cJSON_GetArraySize(x.json);
    if (count < 2 || count > LATTICE_MOST_AXES)
        value_fail(&x, "a list names 2 to %d columns, not %d%s", LATTICE_MOST_AXES, count,
                   count == 1 ? "; for one argument, leave out the [ ]" : "");
    FOR_ITEMS (column, &x) {
        names[column.index] = value_text(&column, "");
        for (int earlier = 0; earlier < column.index; earlier++)
            if (strcmp(names[earlier], names[column.index]) == 0)
                value_fail(&column, "\"%s\" is listed twice", names[earlier]);
    }
    const char *value_column = value_text(&y, "");
    if (reader->document.failed)
        return NULL;
    names[count] = value_column;
    const Lattice *lattice =
        lattice_file_read(reader->arena, path, names, count, reader->document.error);
    if (!lattice)
        document_fail(&reader->document, table);
    return lattice;
}

static void reverse(Points points)
{
    for (int column = 0; column < 2; column++) {
        for (double *low = points.columns[column], *high = low + points.count - 1; low < high;
             low++, high--) {
            double kept = *low;
            *low = *high;
            *high = kept;
        }
    }
}

/* NULL on failure. */
static const Curve *read_curve(Reader *reader, const Value *table)
{
    Value list = value_key(table, "points");
    Points points = list.json ? read_points(reader, &list) : read_file(reader, table);
    if (!points.count)
        value_fail(table, "a table needs at least one point");
    if (!points.count || reader->document.failed)
        return NULL;
    const double *x = points.columns[0];
    if (x[0] > x[points.count - 1])
        reverse(points);
    for (int index = 1; index < points.count; index++)
        if (x[index] < x[index - 1])
            value_fail(table, "its points must be in order of x, but %s and %s are not; sort them",
                       number_text(x[index - 1]).text, number_text(x[index]).text);
    return curve_create(reader->arena, x, points.columns[1], points.count);
}

/* One entry of `tables`. */
static Name read_table(Reader *reader, Value *table)
{
    Name name = {.text = names_check_new(reader, table)};
    value_open(table);
    value_exclude(table, "points", "file");
    value_exclude(table, "points", "x");
    value_exclude(table, "points", "y");
    if (cJSON_IsArray(value_key(table, "x").json))
        name.lattice = read_lattice(reader, table);
    else
        name.curve = read_curve(reader, table);
    return name;
}

/* The name in NAME=VALUE, or the whole text. */
static const char *name_in(Reader *reader, const char *text)
{
    text += strspn(text, " ");
    return arena_format(reader->arena, "%.*s", (int)strcspn(text, " ="), text);
}

/* The parameters that one option names. */
typedef struct {
    Texts texts;
    Names names;
    LIST(int) firsts; /* For each name, the first of the texts that has it. */
} Named;

static Named index_named(Reader *reader, Texts texts)
{
    Named named = {texts, .names.arena = &reader->scratch};
    for (int index = 0; index < texts.count; index++)
        if (names_index(&named.names, name_in(reader, texts.items[index])) == named.firsts.count)
            LIST_PUSH(&reader->scratch, named.firsts, index);
    return named;
}

static int find_named(const Named *named, const char *name)
{
    int number = names_find(&named->names, name);
    return number < 0 ? -1 : named->firsts.items[number];
}

static void refuse_parameter(const Reader *reader, const Value *place, const char *name)
{
    Suggestion suggestion = {.typed = name};
    FOR_EACH (parameter, reader->model->parameters)
        suggestion_offer(&suggestion, parameter->name);
    value_fail(place, "the scenario has no parameter \"%s\"%s", name,
               suggestion_or(&suggestion, "; add it to \"parameters\""));
}

static void check_named(Reader *reader, const char *option, const Named *named)
{
    Value place = {&reader->document, .name = option};
    for (int index = 0; index < named->texts.count && !reader->document.failed; index++) {
        const char *name = name_in(reader, named->texts.items[index]);
        const Name *known = scope_find(&reader->constants, name);
        if (!known || name_is_table(known) || known->refusal)
            refuse_parameter(reader, &place, name);
        if (find_named(named, name) != index)
            value_fail(&place, "\"%s\" is given twice", name);
    }
}

static uint64_t stream_of_parameter(const Reader *reader, const Value *entry)
{
    return random_mix_text(random_mix(reader->seed, 0), entry->name);
}

static Node read_parameter(Reader *reader, const Value *entry, const Named *settings,
                           const Named *variations)
{
    Draws draws = {stream_of_parameter(reader, entry), reader->draw, NODE_ZERO};
    Setting setting = setting_of(reader, &reader->constants);
    setting.draws = &draws;
    setting.owner = entry;
    setting.advice = "; a parameter is a number, and can use only the parameters above it";
    int set = find_named(settings, entry->name);
    int varied = find_named(variations, entry->name);
    if (set >= 0 && varied >= 0)
        value_fail(entry, "it is both set and varied; leave out its --set");
    if (varied >= 0)
        return graph_input(reader->graph, reader->model->first_varied_field + varied, TRAIT_RUN);
    if (set < 0)
        return read_scalar(&setting, entry);
    const char *equals = strchr(settings->texts.items[set], '=');
    cJSON json;
    Value given = value_of_option(reader, arena_format(reader->arena, "--set %s", entry->name),
                                  equals ? equals + 1 : "", entry->key, &json);
    if (!equals)
        value_fail(&given, "write it as NAME=VALUE");
    return read_scalar(&setting, &given);
}

static void add_name(Reader *reader, const Value *entry, Name name)
{
    if (scope_find(&reader->constants, name.text))
        value_fail(entry, "a table and a parameter cannot share a name");
    scope_define(reader->arena, &reader->constants, name);
}

static bool has_formulas(const cJSON *table)
{
    const cJSON *point, *part;
    cJSON_ArrayForEach (point, cJSON_GetObjectItem(table, "points"))
        cJSON_ArrayForEach (part, point)
            if (cJSON_IsString(part))
                return true;
    return false;
}

static void read_tables(Reader *reader, bool with_formulas)
{
    Value tables = value_key(&reader->top, "tables");
    FOR_ITEMS (table, &tables) {
        if (has_formulas(table.json) == with_formulas)
            add_name(reader, &table, read_table(reader, &table));
    }
}

/* Parameters may use tables of plain numbers, and other tables may use parameters. */
void read_parameters_and_tables(Reader *reader)
{
    Model *model = reader->model;
    model->varied_count = reader->options->varied.count;
    model->first_varied_field = scene_add_fields(reader->scene, model->varied_count);
    read_tables(reader, false);
    Named settings = index_named(reader, reader->options->settings);
    Named variations = index_named(reader, reader->options->varied);
    NodeList nodes = {0};
    Value parameters = value_key(&reader->top, "parameters");
    FOR_ITEMS (entry, &parameters) {
        Parameter parameter = {.name = names_check_new(reader, &entry)};
        parameter.node = read_parameter(reader, &entry, &settings, &variations);
        add_name(reader, &entry, (Name){parameter.name, .node = parameter.node});
        LIST_PUSH(reader->arena, model->parameters, parameter);
        LIST_PUSH(reader->arena, nodes, parameter.node);
    }
    check_named(reader, "--set", &settings);
    check_named(reader, "the parameters to vary", &variations);
    read_tables(reader, true);
    model->parameter_values =
        program_compile(reader->arena, reader->graph, nodes.items, nodes.count, 0);
}

Scope parameters_as_written(Reader *reader)
{
    Scope own = {.outer = &reader->constants};
    Value parameters = value_key(&reader->top, "parameters");
    FOR_ITEMS (entry, &parameters) {
        Draws draws = {stream_of_parameter(reader, &entry), NODE_ZERO, NODE_ZERO};
        FormulaContext context = {reader->graph, &own, .draws = &draws};
        Node node = graph_constant(reader->graph, entry.json->valuedouble);
        /* A placeholder that an option has replaced keeps the option's value. */
        if (cJSON_IsNumber(entry.json) ||
            (cJSON_IsString(entry.json) &&
             formula_parse(&context, entry.json->valuestring, &node, &(Error){0})))
            scope_add(&reader->scratch, &own, entry.name, node);
    }
    return own;
}
