#include "sim/roster.h"

#include "base/number.h"
#include "base/partition.h"

#include <string.h>

/* More scripted bodies than this, in one kind, are not worth a copy in each island. */
enum { MOST_BEACONS = 16 };

typedef ROOM(int) Numbers;

typedef struct {
    int group, index;
} Listed;

/* One piece of a link. Its earlier body's group is -1 for an anchor. */
typedef struct {
    int link;
    Listed earlier, later;
} Piece;

typedef struct {
    Arena *arena;
    Course *course;
    const Model *model;
    const Interactions *interactions;
    int *firsts;
    LIST(Piece) pieces;
} Maker;

/* The listed bodies are numbered first. All the bodies of an emitter share a number after those. */
static int number_of(const Course *course, int group, int64_t index)
{
    int first = course->roster.firsts[group];
    return first == INT_MAX ? (int)course->plan.listed_count + group : first + (int)index;
}

double roster_island(const Course *course, BodyId body)
{
    return course->islands ? roster_first_island(course, body.run) +
                                 course->islands[number_of(course, body.group, body.index)]
                           : 0;
}

double roster_first_island(const Course *course, int run)
{
    return course->islands ? run * ((double)course->plan.listed_count + course->model->groups.count)
                           : 0;
}

/* The indices of the bodies that one of an audience's names stands for. */
static Span members_of(const Maker *maker, Audience audience, int item)
{
    int group = audience.groups ? audience.groups[item] : item;
    int count = (int)maker->course->plan.counts[group];
    if (maker->model->groups.items[group].emitter)
        return (Span){0, 1};
    if (!audience.groups || audience.indices[item] == WHOLE_GROUP)
        return (Span){0, count};
    return (Span){(int)lesser(audience.indices[item], count),
                  (int)lesser(audience.indices[item] + 1, count)};
}

static void list_audience(const Maker *maker, Audience audience, Numbers *numbers)
{
    numbers->count = 0;
    for (int item = 0; item < (audience.groups ? audience.group_count : maker->model->groups.count);
         item++)
        FOR_SPAN (index, members_of(maker, audience, item))
            ROOM_PUSH(
                maker->arena, *numbers,
                number_of(maker->course, audience.groups ? audience.groups[item] : item, index));
}

/* A beacon is a fixed or scripted body that nothing else can change: it has no link, and names
 * nothing but beacons. Returns, by number, which bodies are. */
static bool *find_beacons(const Maker *maker, int count)
{
    const Model *model = maker->model;
    bool *is_beacon = ARENA_NEW(maker->arena, bool, count);
    int64_t *counts = ARENA_NEW(maker->arena, int64_t, model->worlds.count);
    for (int group = 0; group < model->groups.count; group++)
        counts[model->groups.items[group].kind] +=
            model->groups.items[group].is_scripted ? maker->course->plan.counts[group] : 0;
    for (int group = 0; group < model->groups.count; group++) {
        const Group *own = &model->groups.items[group];
        for (int index = 0; own->is_scripted && counts[own->kind] <= MOST_BEACONS &&
                            index < maker->course->plan.counts[group];
             index++)
            is_beacon[maker->firsts[group] + index] =
                model->worlds.items[own->kind].kind.is_coupled;
    }
    Numbers numbers = {0};
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (bond, maker->interactions->bonds) {
            list_audience(maker, bond->others, &numbers);
            if (bond->kind == BOND_OF_FORCE ||
                (bond->kind == BOND_OF_NAME && is_beacon[numbers.items[0]]))
                continue;
            list_audience(maker, bond->some, &numbers);
            FOR_EACH (number, numbers) {
                has_changed |= is_beacon[*number];
                is_beacon[*number] = false;
            }
        }
    }
    return is_beacon;
}

/* Those that feel a beacon, or name it, do not affect one another through it. */
static void join_bond(const Maker *maker, int *parents, const bool *is_beacon, Bond bond,
                      Numbers *numbers)
{
    int first = -1;
    for (int is_felt = true; is_felt >= (first < 0); is_felt--) {
        list_audience(maker, is_felt ? bond.others : bond.some, numbers);
        FOR_EACH (number, *numbers) {
            first = first < 0 && !is_beacon[*number] ? *number : first;
            if (!is_beacon[*number])
                partition_join(parents, first, *number);
        }
    }
}

/* The first island of a kind takes in its beacons. Each of the others gets copies of them. */
static void place_beacons(const Maker *maker, int *islands, const bool *is_beacon)
{
    const Model *model = maker->model;
    Course *course = maker->course;
    struct {
        LIST(Ghost) beacons;

        bool has_host;
    } *kinds = arena_allocate(maker->arena, model->worlds.count, sizeof *kinds);
    for (int is_hosting = false; is_hosting <= true; is_hosting++) {
        for (int group = 0; group < model->groups.count; group++) {
            FOR_SPAN (index, members_of(maker, AUDIENCE_OF_ALL, group)) {
                int number = number_of(course, group, index),
                    kind = model->groups.items[group].kind;
                if (!is_hosting && is_beacon[number])
                    LIST_PUSH(maker->arena, kinds[kind].beacons, (Ghost){group, index, 0});
                if (!is_hosting || is_beacon[number] || islands[number] != number)
                    continue;
                FOR_EACH (beacon, kinds[kind].beacons) {
                    if (kinds[kind].has_host)
                        LIST_PUSH(maker->arena, course->ghosts,
                                  (Ghost){beacon->group, beacon->index, number});
                    else
                        islands[number_of(course, beacon->group, beacon->index)] = number;
                }
                kinds[kind].has_host = true;
            }
        }
    }
    /* With no host, the beacons are an island themselves. */
    for (int kind = 0; kind < model->worlds.count; kind++)
        FOR_EACH (beacon, kinds[kind].beacons)
            if (!kinds[kind].has_host)
                islands[number_of(course, beacon->group, beacon->index)] = number_of(
                    course, kinds[kind].beacons.items->group, kinds[kind].beacons.items->index);
}

static void find_islands(const Maker *maker)
{
    int count = (int)maker->course->plan.listed_count + maker->model->groups.count;
    int *parents = partition_create(maker->arena, count);
    const bool *is_beacon = find_beacons(maker, count);
    Numbers numbers = {0};
    FOR_EACH (bond, maker->interactions->bonds)
        join_bond(maker, parents, is_beacon, *bond, &numbers);
    for (int number = 0; number < count; number++)
        parents[number] = partition_find(parents, number);
    place_beacons(maker, parents, is_beacon);
    maker->course->islands = parents;
}

static bool list_pieces(Maker *maker, int number, Error *error)
{
    const Link *link = &maker->interactions->links.items[number];
    Listed earlier = {-1, 0};
    int first_piece = maker->pieces.count;
    for (int item = 0; item < link->bodies.group_count; item++) {
        int group = link->bodies.groups[item];
        const char *name = maker->model->groups.items[group].name;
        if (link->bodies.indices[item] >= (double)maker->course->plan.counts[group])
            return FAIL_INPUT(error, "%s: there is no body \"%s.%.0f\"", link->place, name,
                              link->bodies.indices[item]);
        FOR_SPAN (index, members_of(maker, link->bodies, item)) {
            if (earlier.group == group && earlier.index == index)
                return FAIL_INPUT(error, "%s: it joins a body of \"%s\" to itself", link->place,
                                  name);
            if (earlier.group >= 0 || link->has_anchor)
                LIST_PUSH(maker->arena, maker->pieces, (Piece){number, earlier, {group, index}});
            earlier = (Listed){group, index};
        }
    }
    return maker->pieces.count > first_piece ||
           FAIL_INPUT(error, "%s: a link needs two bodies, or one and an \"anchor\"", link->place);
}

static int number_of_listed(const Maker *maker, Listed body)
{
    return body.group < 0 ? -1 : maker->firsts[body.group] + body.index;
}

/* A counting sort by body. */
static void list_ends(const Maker *maker)
{
    int count = (int)maker->course->plan.listed_count;
    int *starts = ARENA_NEW(maker->arena, int, count + 2);
    LinkEnd *ends = ARENA_NEW(maker->arena, LinkEnd, 2 * maker->pieces.count);
    FOR_EACH (piece, maker->pieces) {
        starts[number_of_listed(maker, piece->later) + 2]++;
        starts[number_of_listed(maker, piece->earlier) + 2] += piece->earlier.group >= 0;
    }
    for (int body = 0; body < count; body++)
        starts[body + 2] += starts[body + 1];
    for (int number = 0; number < maker->pieces.count; number++) {
        Piece piece = maker->pieces.items[number];
        int earlier = number_of_listed(maker, piece.earlier),
            later = number_of_listed(maker, piece.later);
        ends[starts[later + 1]++] = (LinkEnd){earlier, number, piece.link, .is_later = true};
        if (earlier >= 0)
            ends[starts[earlier + 1]++] = (LinkEnd){later, number, piece.link, .is_later = false};
    }
    maker->course->roster.first_ends = starts;
    maker->course->roster.ends = ends;
}

/* A body that cannot start says so at its birth. */
static Vec3 starting_place(const Maker *maker, Run run, Listed body, double *record)
{
    const Path *path = maker->model->groups.items[body.group].path;
    Error ignored;
    model_bind(maker->model, run, record);
    record[FIELD_GROUP] = body.group;
    record[FIELD_INDEX] = body.index;
    model_start_body(maker->model, record, &ignored);
    double place[3];
    FOR_AXES (axis)
        place[axis] = path ? scene_evaluate(&maker->model->scene, path->position.axes[axis], record)
                           : record[FIELD_POSITION + axis];
    return vec3_read(place);
}

/* A length that was typed, such as 1.4142135624, may be a little short of the distance meant. */
static bool fit_rigid_piece(const Link *link, double distance, double length, Error *error)
{
    if (length == 0)
        return FAIL_INPUT(
            error, "%s: a rod or a rigid rope cannot have a length of 0; start its ends apart%s",
            link->place, link->type == LINK_ROPE ? ", or give it a \"length\"" : "");
    if (distance > length * (1 + TYPED_POSITION))
        return FAIL_INPUT(error, "%s: its ends start %s apart, which is more than its length of %s",
                          link->place, number_text(distance).text, number_text(length).text);
    return true;
}

static bool measure_pieces(const Maker *maker, Run run, LinkValues *values, double *record,
                           Error *error)
{
    FOR_EACH (piece, maker->pieces) {
        const Link *link = &maker->interactions->links.items[piece->link];
        union {
            LinkValues values;
            double numbers[sizeof(LinkValues) / sizeof(double)];
        } found;
        model_bind(maker->model, run, record);
        program_evaluate(link->values, record, found.numbers);
        if (isnan(found.values.length) || link_is_rigid(link)) {
            Vec3 earlier = piece->earlier.group < 0
                               ? vec3_read(found.values.anchor)
                               : starting_place(maker, run, piece->earlier, record);
            double distance =
                vec3_length(vec3_sub(starting_place(maker, run, piece->later, record), earlier));
            found.values.length = isnan(found.values.length) ? distance : found.values.length;
            if (link_is_rigid(link) && !fit_rigid_piece(link, distance, found.values.length, error))
                return false;
        }
        *values++ = found.values;
    }
    return true;
}

bool roster_make(Arena *arena, Course *course, Error *error)
{
    const Model *model = course->model;
    const Interactions *interactions = model->scene.interactions;
    if (!interactions->bonds.count && !interactions->sightings.count)
        return true;
    Maker maker = {arena, course, model, interactions,
                   .firsts = ARENA_NEW(arena, int, model->groups.count)};
    Roster *roster = &course->roster;
    for (int group = 0, first = 0; group < model->groups.count;
         first += (int)course->plan.counts[group++])
        maker.firsts[group] = model->groups.items[group].emitter ? INT_MAX : first;
    roster->firsts = maker.firsts;
    roster->group_count = model->groups.count;
    FOR_EACH (sighting, interactions->sightings)
        if (sighting->index >= course->plan.counts[sighting->group])
            return FAIL_INPUT(error, "a formula reads the body \"%s\", and there is none",
                              sighting->name);
    for (int link = 0; link < interactions->links.count; link++)
        if (!list_pieces(&maker, link, error))
            return false;
    find_islands(&maker);
    list_ends(&maker);
    size_t run_count = course->options->run_count;
    LinkValues *values = ARENA_NEW(arena, LinkValues, run_count * maker.pieces.count);
    double *record = ARENA_NEW(arena, double, model->field_count);
    for (size_t run = 0; run < run_count; run++)
        if (!measure_pieces(&maker, course->options->runs[run], values + run * maker.pieces.count,
                            record, error))
            return false;
    roster->pieces = values;
    roster->piece_count = maker.pieces.count;
    roster->record_size = model->field_count;
    roster->remains =
        ARENA_NEW(arena, double, run_count * interactions->sightings.count * model->field_count);
    return true;
}
