#include "base/random.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"

#include <string.h>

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
    Draws draws = {stream_of_parameter(reader, entry), reader->scene->draw, NODE_ZERO};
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

/* Left as a formula, a draw would be made again whenever a tile is prepared. */
static Node keep_in_field(Reader *reader, Node node)
{
    if (!reader->options->draws_vary || reader->document.failed)
        return node;
    const Program *program = program_compile(reader->arena, reader->graph, &node, 1, 0);
    if (!program_reads(program, FIELD_DRAW))
        return node;
    DrawnParameter drawn = {program, scene_add_fields(reader->scene, 1)};
    LIST_PUSH(reader->arena, reader->model->drawn, drawn);
    return graph_input(reader->graph, drawn.field, TRAIT_RUN);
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
        Parameter parameter = {.name = names_check_new(reader, &entry),
                               .guess = cJSON_GetNumberValue(entry.json)};
        parameter.node =
            keep_in_field(reader, read_parameter(reader, &entry, &settings, &variations));
        names_add_constant(reader, &entry, (Name){parameter.name, .node = parameter.node});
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
