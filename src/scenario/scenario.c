#include "scenario/scenario.h"

#include "base/memory.h"
#include "base/tolerances.h"
#include "laws/interaction.h"
#include "laws/rail.h"
#include "laws/relief.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/value.h"

#include <malloc.h>
#include <stdlib.h>

/* A key at the top of the scenario, or the option that stands in for it. */
static Value key_or_option(Reader *reader, const char *name, const char *option, cJSON *room)
{
    Value value = value_key(&reader->top, name);
    if (!option)
        return value;
    return value_of_option(reader, arena_format(reader->arena, "--%s", name), option, value.key,
                           room);
}

static void read_seed(Reader *reader)
{
    cJSON room;
    Value seed = key_or_option(reader, "seed", reader->options->seed, &room);
    Setting setting = setting_of(reader, &reader->constants);
    setting.advice = "; a seed is a whole number, and sees no parameter";
    Node node = read_scalar(&setting, &seed);
    if (!reader->document.failed)
        reader->graph->seed = reader->seed = (uint64_t)graph_value(reader->graph, node);
    if (reader->options->draws_vary)
        reader->scene->draw = graph_input(reader->graph, FIELD_DRAW, TRAIT_RUN);
}

static void read_timing(Reader *reader)
{
    Model *model = reader->model;
    const LoadOptions *options = reader->options;
    cJSON room;
    Value value = key_or_option(reader, "dt", options->dt, &room);
    model->subdivision = options->subdivision ? options->subdivision : 1;
    Node dt = read_plan_value(reader, &value);
    model->dt =
        node_divide(reader->graph, dt, graph_constant(reader->graph, (double)model->subdivision));
    /* Formulas see the scenario's own dt, so that subdividing it changes no force. */
    scope_add(reader->arena, &reader->constants, "dt", dt);

    value_exclude(&reader->top, "duration", "steps");
    value = key_or_option(reader, "duration", options->duration, &room);
    model->duration = read_plan_value(reader, &value);
    model->steps = value.json ? NODE_ABSENT : read_plan_key(reader, &reader->top, "steps");
    if (model->duration == NODE_ABSENT && model->steps == NODE_ABSENT)
        value_fail(&reader->top, "a scenario needs a \"duration\" or a number of \"steps\"");
    model->tolerance = read_plan_key(reader, &reader->top, "tolerance");
    value = key_or_option(reader, "integrator", options->integrator, &room);
    model->integrator = integrator_at(value_choice(&value));
    reader->scene->dt = model->dt;
    reader->scene->tolerance = model->tolerance;
    reader->scene->is_continuous = model->integrator && model->integrator->is_continuous;
}

static void check_placement(Reader *reader)
{
    Scene *scene = reader->scene;
    Node path = node_add(reader->graph, scene->is_scripted, rail_state(scene)), dt = scene->dt,
         pull = NODE_ZERO;
    if (!nodes_read(reader->graph, scene->gravity, ~(Traits)TRAIT_RUN))
        pull = nodes_length(reader->graph, scene->gravity);
    Node size = nodes_length(reader->graph, scene->body.position);
    /* At the origin, the scale is how far a step takes the body. A formula such as 0.3 - 0.1 - 0.2
     * is forgiven its rounding even when that is nothing. */
    Node share = graph_constant(reader->graph, TYPED_POSITION),
         least = graph_constant(reader->graph, ROUNDING);
    Node slack = FORMULA(reader->graph, "share * (size + min(1, dt * (speed + dt * pull))) + least",
                         share, size, dt, scene->body.speed, pull, least);
    for (int index = !scene->has_ground; index < scene->surfaces.count; index++) {
        const Surface *surface = &scene->surfaces.items[index];
        Node gap = surface_gap(reader->graph, surface, scene->body.position);
        if (surface->is_curved && index != GROUND)
            continue;
        if (surface->is_curved)
            gap = scene->relief->room;
        Requirement check = {
            FORMULA(reader->graph, "path || gap >= -slack", path, gap, slack), gap,
            .demand =
                index == GROUND
                    ? "its position is behind the ground: its height above it must be 0 or more"
                    : arena_format(
                          reader->arena,
                          "its position is behind the wall \"%s\", whose normal must point "
                          "towards it: its distance must be 0 or more",
                          surface->name)};
        LIST_PUSH(reader->arena, reader->model->birth_checks, check);
    }
}

/* A requirement that motion cannot change is checked at birth. The others are watched. */
static void sort_requirements(Reader *reader)
{
    Model *model = reader->model;
    Scene *scene = reader->scene;
    for (int index = 0; index < scene->requirements.count; index++) {
        Requirement requirement = scene->requirements.items[index];
        if (graph_reads(reader->graph, requirement.holds, TRAITS_OF_MOTION | TRAIT_MODE))
            scene_watch(scene, (Watch){requirement.holds, .fall = EVENT_BREACH, .detail = index,
                                       .audience = requirement.audience});
        else
            LIST_PUSH(reader->arena, model->birth_checks, requirement);
    }
    check_placement(reader);
}

static void compile_world(Reader *reader)
{
    check_rails(reader);
    sort_requirements(reader);
    model_compile_worlds(reader->model);
}

static void read_document(Reader *reader, const cJSON *json)
{
    /* Output comes after the world, so that no choice of it can change a computed bit. */
    static void (*const parts[])(Reader *) = {
        names_start,  read_seed,          read_parameters_and_tables,
        read_timing,  read_earth,         read_body_outlines,
        read_solids,  read_gravity,       read_surfaces,
        read_regions, read_body_starts,   others_open,
        read_forces,  earth_add_coriolis, read_links,
        read_events,  watches_add,        compile_world,
        read_output,  read_expectations,  histories_close,
    };
    static const Key top = {"scenario", KEY_OBJECT, .table = &scenario_keys};
    reader->top = (Value){&reader->document, json, .key = &top};
    value_open(&reader->top);
    for (int part = 0; part < COUNT_OF(parts) && !reader->document.failed; part++)
        parts[part](reader);
}

bool scenario_parameter_names(Arena *arena, const Source *source, Texts *names, Error *error)
{
    cJSON *json = syntax_parse(source->text.bytes, source->text.size, error);
    if (!json)
        return FAIL_AT(error, "%s", source_name(source));
    LIST(const char *) found = {0};
    const cJSON *parameters = cJSON_GetObjectItemCaseSensitive(json, "parameters");
    for (const cJSON *entry = parameters ? parameters->child : NULL; entry; entry = entry->next)
        if (entry->string)
            LIST_PUSH(arena, found, arena_text(arena, entry->string));
    cJSON_Delete(json);
    *names = (Texts){found.items, found.count};
    return true;
}

Model *scenario_load(const Source *source, const LoadOptions *options, Error *error)
{
    Model *model = memory_allocate(1, sizeof *model);
    Arena *arena = &model->arena;
    Graph *graph = graph_create(arena);
    model->name = arena_text(arena, source_name(source));
    model->scene = (Scene){graph, FIXED_FIELD_COUNT, .body = body_nodes(graph),
                           .interactions = ARENA_NEW(arena, Interactions, 1)};
    LIST_PUSH(arena, model->files, arena_text(arena, source->path));
    Reader reader = {
        .document = {.arena = arena, .error = error},
        .source = source,
        .options = options,
        .model = model,
        .scene = &model->scene,
        .graph = graph,
        .arena = arena,
    };
    cJSON *json = syntax_parse(source->text.bytes, source->text.size, error);
    if (json)
        read_document(&reader, json);
    cJSON_Delete(json);
    arena_free(&reader.scratch);
    free(reader.group_names);
#ifdef __GLIBC__
    /* The tree was many times the text's size, in pieces too small to be given back unasked. */
    if (source->text.size > 1 << 20)
        malloc_trim(0);
#endif
    if (json && !reader.document.failed)
        return model;
    error_prefix(error, "%s", model->name);
    model_free(model);
    return NULL;
}
