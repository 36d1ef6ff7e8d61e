#include "dynamics/path.h"

#include "formula/derivative.h"
#include "formula/parser.h"

enum {
    RESULT_POSITION,
    RESULT_VELOCITY = 3,
    RESULT_ACCELERATION = 6,
    RESULT_MARGIN = 9,
    RESULT_COUNT,
};

static Node path_input(const Scene *scene, int part)
{
    return graph_input(scene->graph, scene->path_field + part, TRAIT_BODY);
}

Node path_number(const Scene *scene)
{
    return scene->paths.count ? path_input(scene, PATH_NUMBER) : NODE_ZERO;
}

/* The same formulas, with `time` for t, the previous row's position for the body's, and its
 * starting velocity for its present one. */
static NodeVector at_time(const Scene *scene, NodeVector vector, Node time)
{
    Node originals[7] = {scene->body.t}, replacements[7] = {time};
    FOR_AXES (axis) {
        originals[1 + axis] = scene->body.position.axes[axis];
        replacements[1 + axis] = path_input(scene, PATH_PREVIOUS + axis);
        originals[4 + axis] = scene->body.velocity.axes[axis];
        replacements[4 + axis] = path_input(scene, PATH_LAUNCH + axis);
    }
    graph_substitute(scene->graph, (NodeList){vector.axes, 3}, (NodeList){originals, 7},
                     replacements);
    return vector;
}

/* A path that reads its own position is defined only on rows. It goes straight between them. */
static void join_rows(const Scene *scene, NodeVector row, Node dt, Node *results)
{
    Graph *graph = scene->graph;
    Node row_time = path_input(scene, PATH_ROW_TIME);
    FOR_AXES (axis) {
        Node target = row.axes[axis], previous = path_input(scene, PATH_PREVIOUS + axis);
        Node launch = path_input(scene, PATH_LAUNCH + axis);
        Node velocity = FORMULA(graph, "row_time ? (target - previous) / dt : launch", row_time,
                                target, previous, dt, launch);
        results[RESULT_VELOCITY + axis] = velocity;
        results[RESULT_POSITION + axis] = FORMULA(graph, "target - velocity * (row_time - t)",
                                                  target, velocity, row_time, scene->body.t);
    }
}

int path_add(Scene *scene, NodeVector offset, Node dt)
{
    Graph *graph = scene->graph;
    Node t = scene->body.t, results[RESULT_COUNT] = {0};
    NodeVector origin = body_vector(graph, scene->path_field + PATH_ORIGIN, TRAIT_BODY);
    NodeVector launch = body_vector(graph, scene->path_field + PATH_LAUNCH, TRAIT_BODY);
    NodeVector point = nodes_add_scaled(graph, origin, offset, NODE_ONE);
    point = nodes_add_scaled(graph, point, launch, t);
    point = nodes_add_scaled(graph, point, scene->gravity, FORMULA(graph, "t^2 / 2", t));
    bool feeds_back = nodes_read(graph, point, TRAIT_POSITION | TRAIT_VELOCITY);
    if (feeds_back)
        point = at_time(scene, point, path_input(scene, PATH_ROW_TIME));

    results[RESULT_MARGIN] = NODE_ONE;
    NodeVector placed = point;
    if (scene->has_ground) {
        Plane ground = scene->surfaces.items[GROUND].plane;
        Node gap = plane_gap(graph, ground, point), clamped = path_input(scene, PATH_CLAMPED);
        NodeVector lowered = nodes_add_scaled(graph, point, ground.normal, node_negate(graph, gap));
        /* The velocity changes only once the landing is told, but the body is never behind. */
        placed = nodes_select(graph, node_less(graph, gap, NODE_ZERO), lowered, point);
        point = nodes_select(graph, clamped, lowered, point);
        if (!feeds_back)
            results[RESULT_MARGIN] = FORMULA(graph, "clamped ? -gap : gap", clamped, gap);
    }
    if (feeds_back) {
        join_rows(scene, placed, dt, results);
    } else {
        const Node rates[] = {[FIELD_TIME] = NODE_ONE};
        FOR_AXES (axis)
            results[RESULT_POSITION + axis] = placed.axes[axis];
        derivative_take(graph, point.axes, 3, rates, 1, results + RESULT_VELOCITY);
        derivative_take(graph, results + RESULT_VELOCITY, 3, rates, 1,
                        results + RESULT_ACCELERATION);
    }
    LIST_PUSH(graph->arena, scene->paths,
              program_compile(graph->arena, graph, results, RESULT_COUNT, 0));
    return scene->paths.count;
}

void path_start(const Scene *scene, double *record, int number)
{
    double *fields = record + scene->path_field;
    fields[PATH_NUMBER] = number;
    FOR_AXES (axis) {
        fields[PATH_ORIGIN + axis] = fields[PATH_PREVIOUS + axis] = record[FIELD_POSITION + axis];
        fields[PATH_LAUNCH + axis] = record[FIELD_VELOCITY + axis];
    }
}

void path_begin_step(Tile *tile, double row_time)
{
    double **fields = tile->columns + tile->world->scene->path_field;
    tile_fill(tile, fields[PATH_ROW_TIME], row_time);
    FOR_AXES (axis)
        tile_copy(tile, fields[PATH_PREVIOUS + axis], tile->columns[FIELD_POSITION + axis]);
}

static int number_of(const Tile *tile, int lane)
{
    return (int)tile->columns[tile->world->scene->path_field + PATH_NUMBER][lane];
}

void path_prepare(Tile *tile)
{
    tile->has_paths = false;
    for (int lane = 0; tile->world->scene->paths.count && lane < tile->count; lane++)
        tile->has_paths |= number_of(tile, lane) != 0;
    if (tile->has_paths && !tile->path_results)
        tile->path_results = ARENA_NEW(tile->arena, double, RESULT_COUNT * tile->capacity);
}

void path_place(Tile *tile)
{
    for (int lane = 0; lane < tile->count; lane++) {
        if (!number_of(tile, lane))
            continue;
        double *results = tile->path_results + lane * RESULT_COUNT;
        tile_read(tile, lane, tile->record);
        program_evaluate(tile->world->scene->paths.items[number_of(tile, lane) - 1], tile->record,
                         results);
        vec3_store(tile_vectors(tile, FIELD_POSITION), lane, vec3_read(results + RESULT_POSITION));
        vec3_store(tile_vectors(tile, FIELD_VELOCITY), lane, vec3_read(results + RESULT_VELOCITY));
    }
}

void path_overrule(Tile *tile)
{
    for (int lane = 0; lane < tile->count; lane++) {
        if (!number_of(tile, lane))
            continue;
        const double *results = tile->path_results + lane * RESULT_COUNT;
        vec3_store(tile->acceleration, lane, vec3_read(results + RESULT_ACCELERATION));
        for (int margin = 0; margin < tile->world->first_guard_margin; margin++)
            tile->margins[margin][lane] =
                margin == MARGIN_SURFACES + GROUND ? results[RESULT_MARGIN] : 1;
    }
}
