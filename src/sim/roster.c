#include "sim/roster.h"

#include "base/partition.h"

#include <string.h>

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
    if (!course->islands)
        return 0;
    double count = (double)course->plan.listed_count + course->model->groups.count;
    return body.run * count + course->islands[number_of(course, body.group, body.index)];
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

/* Joins them all to `first`, or if that is -1, to the first of them. Returns that. */
static int join_audience(const Maker *maker, int *parents, Audience audience, int first)
{
    for (int item = 0; item < (audience.groups ? audience.group_count : maker->model->groups.count);
         item++) {
        FOR_SPAN (index, members_of(maker, audience, item)) {
            int number =
                number_of(maker->course, audience.groups ? audience.groups[item] : item, index);
            first = first < 0 ? number : first;
            partition_join(parents, first, number);
        }
    }
    return first;
}

static void find_islands(const Maker *maker)
{
    int count = (int)maker->course->plan.listed_count + maker->model->groups.count;
    int *parents = partition_create(maker->arena, count);
    FOR_EACH (bond, maker->interactions->bonds)
        join_audience(maker, parents, bond->others, join_audience(maker, parents, bond->some, -1));
    for (int number = 0; number < count; number++)
        parents[number] = partition_find(parents, number);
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

static void measure_pieces(const Maker *maker, Run run, LinkValues *values, double *record)
{
    FOR_EACH (piece, maker->pieces) {
        union {
            LinkValues values;
            double numbers[sizeof(LinkValues) / sizeof(double)];
        } found;
        model_bind(maker->model, run, record);
        program_evaluate(maker->interactions->links.items[piece->link].values, record,
                         found.numbers);
        if (isnan(found.values.length)) {
            Vec3 earlier = piece->earlier.group < 0
                               ? vec3_read(found.values.anchor)
                               : starting_place(maker, run, piece->earlier, record);
            found.values.length =
                vec3_length(vec3_sub(starting_place(maker, run, piece->later, record), earlier));
        }
        *values++ = found.values;
    }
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
        measure_pieces(&maker, course->options->runs[run], values + run * maker.pieces.count,
                       record);
    roster->pieces = values;
    roster->piece_count = maker.pieces.count;
    roster->record_size = model->field_count;
    roster->remains =
        ARENA_NEW(arena, double, run_count * interactions->sightings.count * model->field_count);
    return true;
}
