#include "laws/force.h"
#include "scenario/formulas.h"
#include "scenario/sections.h"
#include "scenario/selection.h"

#include <string.h>

static Node read_window(Reader *reader, const Value *entry)
{
    Graph *graph = reader->graph;
    Setting setting = setting_of(reader, &reader->motion);
    Node t = reader->scene->body.t, window = NODE_ONE;
    Node from = read_scalar_key(&setting, entry, "from");
    Node until = read_scalar_key(&setting, entry, "until");
    if (from != NODE_ABSENT)
        window = FORMULA(graph, "t >= from", t, from);
    if (until != NODE_ABSENT)
        window = node_when(graph, window, node_less(graph, t, until));
    if (from != NODE_ABSENT && until != NODE_ABSENT &&
        FORMULA(graph, "until < from", from, until) == NODE_ONE)
        value_fail(entry, "\"until\" is before \"from\", so the force would never act");
    return window;
}

static const char *read_name(Reader *reader, const Value *entry)
{
    Value value = value_key(entry, "name");
    if (!value.json)
        return NULL;
    const char *name = value_name(&value, value_text(&value, ""));
    if (names_find(&reader->forces, name) >= 0)
        value_fail(&value, "another force is called \"%s\"", name);
    names_index(&reader->forces, name);
    return name;
}

/* Returns how many slots it filled. */
static int read_law_value(const Setting *setting, const Value *value, NodeList values)
{
    const Key *key = value->key;
    assert(key->slot_count == values.count); /* All keys are of one struct. */
    Node *slot = &values.items[key->slot];
    if (key->kind == KEY_VECTOR) {
        *(NodeVector *)slot = read_vector(setting, value);
        return 3;
    }
    if (key->kind == KEY_FLAG) {
        *slot = value_flag(value) ? NODE_ONE : NODE_ZERO;
    } else if (key->kind == KEY_CHOICE) {
        int choice = value_choice(value);
        *slot = choice < 0 ? NODE_ABSENT : graph_constant(setting->reader->graph, choice);
    } else {
        *slot = read_scalar(setting, value);
    }
    return 1;
}

static int read_law_keys(const Setting *setting, const Value *entry, const Force *force, bool late)
{
    int filled = 0;
    FOR_KEYS (key, &force->law->about) {
        if (key->is_late != late || key->kind == KEY_TEXTS)
            continue;
        Value value = value_key(entry, key->name);
        filled += read_law_value(setting, &value, force->values);
    }
    return filled;
}

static void read_law_values(Reader *reader, const Value *entry, Force *force)
{
    const ForceLaw *law = force->law;
    Scope scope = {.outer = &reader->motion};
    Setting setting = setting_of(reader, &scope);
    setting.applies = force->weight;
    if (law->pairing)
        others_add_pair_names(reader, &scope);
    force->values = force_blank_values(reader->graph, law->about.keys[0].slot_count);
    int filled = read_law_keys(&setting, entry, force, false);
    earth_turn_wind(reader, force);
    if (law->define && !reader->document.failed &&
        !law->define(reader->scene, force, &scope, reader->document.error))
        document_fail(&reader->document, NULL);
    filled += read_law_keys(&setting, entry, force, true);

    assert(filled == force->values.count); /* Each member of the law's struct has a key. */
}

static void check_properties(Reader *reader, const Value *entry, const Force *force,
                             Selection selection)
{
    NodeList nodes = {0};
    LIST_PUSH(&reader->scratch, nodes, force->weight);
    FOR_EACH (node, force->values)
        if (*node != NODE_ABSENT)
            LIST_PUSH(&reader->scratch, nodes, *node);
    selection.skips_paths = true;
    selection_check_properties(reader, entry, selection, nodes);
}

/* Makes a force of a law between bodies, whose keys have been read. */
static void add_pairing(Reader *reader, Force *force, Audience sources)
{
    Scene *scene = reader->scene;
    if (force->law->needs_gravity && !scene->earth && !value_key(&reader->top, "gravity").json)
        value_fail(&reader->top,
                   "%s: a scenario with this force must give \"gravity\"; write \"gravity\": 0, "
                   "unless the bodies should also fall",
                   force->place);
    if (!reader->document.failed && force->law->prepare &&
        !force->law->prepare(scene, force, reader->document.error))
        document_fail(&reader->document, NULL);
    if (reader->document.failed)
        return;
    Pairing pairing = force->law->pairing(scene, force);
    pairing.is_source = sources.selects;
    pairing_install(scene, force, pairing);
    LIST_PUSH(reader->arena, scene->interactions->bonds,
              (Bond){force->audience, sources, .kind = BOND_OF_FORCE});
}

/* A parameter, a table or a property of the same name keeps its meaning. */
static void name_readings(Reader *reader, const Force *force)
{
    FOR_EACH (reading, force->readings) {
        Name name = *reading;
        name.text = arena_format(reader->arena, "%s_%s", force->name, reading->text);
        if (!scope_find(&reader->motion, name.text))
            scope_define(reader->arena, &reader->readings, name);
    }
}

static void read_force(Reader *reader, Value *entry)
{
    Graph *graph = reader->graph;
    Scene *scene = reader->scene;
    value_open(entry);
    Value type = value_key(entry, "type"), bodies = value_key(entry, "bodies");
    Value region = value_key(entry, "region");
    int law = value_choice(&type), region_number = region.json ? find_region(reader, &region) : -1;
    Force force = {.name = read_name(reader, entry)};
    Selection selection = selection_read(reader, &bodies);
    if (reader->document.failed)
        return;
    force.law = force_law(law);
    force.kernel = force.law->kernel;
    force.place = force.name ? arena_format(reader->arena, "%s (%s \"%s\")", value_place(entry),
                                            force.law->about.name, force.name)
                             : arena_format(reader->arena, "%s (%s)", value_place(entry),
                                            force.law->about.name);
    force.audience = reader->readers = selection.audience;
    force.selects = node_select(graph, scene->is_scripted, NODE_ZERO, selection.audience.selects);
    force.weight = force.applies = node_when(graph, force.selects, read_window(reader, entry));
    if (region_number >= 0) {
        force.region = &scene->regions.items[region_number];
        force.weight = node_when(graph, force.applies,
                                 region_weight(graph, force.region, scene->body.position));
    }
    int first = scene->requirements.count;
    Value named = force.law->pairing ? value_key(entry, "sources") : bodies;
    Audience sources = named.json ? selection_read(reader, &named).audience : force.audience;
    reader->sources = force.law->pairing ? &sources : NULL;
    read_law_values(reader, entry, &force);
    reader->sources = NULL;
    for (int index = first; index < scene->requirements.count; index++)
        scene->requirements.items[index].audience = force.audience;
    check_properties(reader, entry, &force, selection);
    if (force.law->pairing)
        add_pairing(reader, &force, sources);
    if (force.name)
        name_readings(reader, &force);
    LIST_PUSH(reader->arena, scene->forces, force);
}

static void prepare_forces(Reader *reader, bool with_region)
{
    Scene *scene = reader->scene;
    for (int index = scene->forces.count - 1; index >= 0 && !reader->document.failed; index--) {
        Force *force = &scene->forces.items[index];
        if ((force->region != NULL) == with_region && !force->pairing && force->law->prepare &&
            !force->law->prepare(scene, force, reader->document.error))
            document_fail(&reader->document, NULL);
    }
}

static bool is_of_law(const Force *force, const char *name)
{
    return strcmp(force->law->about.name, name) == 0;
}

/* Until the force is prepared. */
static NodeVector *wind_of(const Force *force)
{
    return (NodeVector *)(force->values.items + force_slot(force->law, "wind"));
}

/* Gives a thrust the wind of whichever fluid acts on the body. */
static void share_wind(Reader *reader, const Value *entry, const Force *thrust)
{
    Graph *graph = reader->graph;
    const Force *forces = reader->scene->forces.items;
    int first = reader->scene->requirements.count;
    FOR_EACH (fluid, reader->scene->forces) {
        if (!is_of_law(fluid, "fluid"))
            continue;
        *wind_of(thrust) = nodes_select(graph, fluid->selects, *wind_of(fluid), *wind_of(thrust));
        for (const Force *other = forces; other < fluid; other++) {
            if (!is_of_law(other, "fluid") ||
                memcmp(wind_of(other), wind_of(fluid), sizeof(NodeVector)) == 0)
                continue;
            Node both = node_when(graph, other->selects, fluid->selects);
            require(
                reader, entry, node_not(graph, node_when(graph, thrust->selects, both)),
                NODE_ABSENT,
                arena_format(reader->arena,
                             "the thrust needs its own \"wind\", as %s and %s have different ones",
                             other->place, fluid->place));
        }
    }
    for (int index = first; index < reader->scene->requirements.count; index++)
        reader->scene->requirements.items[index].audience = thrust->audience;
}

void read_forces(Reader *reader)
{
    Value forces = value_key(&reader->top, "forces");
    FOR_ITEMS (entry, &forces)
        read_force(reader, &entry);
    FOR_ITEMS (entry, &forces) {
        const Force *force = &reader->scene->forces.items[entry.index];
        if (!reader->document.failed && is_of_law(force, "thrust") &&
            !cJSON_GetObjectItem(entry.json, "wind"))
            share_wind(reader, &entry, force);
    }
    prepare_forces(reader, true);
    prepare_forces(reader, false);
}
