#include "verify/verdict.h"

#include "base/memory.h"
#include "base/number.h"
#include "sim/simulation.h"
#include "verify/ledger.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An expectation's columns. Each value's actual and expected follow, and then the witnesses. */
enum { SLOT_SELECTS, SLOT_HOLDS, SLOT_VALUES };

typedef struct {
    const Expectation *expectation;
    int first_column, first_witness, end_column;
    double time, nth, count;
    Tolerance tolerance;
    int64_t matches;
    int64_t most_events; /* Of one body. */
    Faults faults;
} Test;

typedef struct {
    Arena arena;
    const Model *model;
    Verdict *verdict;
    Columns columns;
    LIST(Test) tests;
    double time_allowance, last_time;
    Ledger ledger; /* A counter for each test. */
} Judge;

bool expectations_need_events(const Model *model)
{
    FOR_EACH (expectation, model->expectations)
        if (expectation->at == AT_EVENT)
            return true;
    return false;
}

static void add_column(Judge *judge, const char *label, Node node)
{
    LIST_PUSH(&judge->arena, judge->columns, (Column){.label = label, .node = node});
}

/* The parts of the state that a condition reads, to be quoted when it is false. */
static void add_witnesses(Judge *judge, Node condition)
{
    static const struct {
        int input;
        const char *label;
    } known[] = {
        {FIELD_POSITION, "x"},
        {FIELD_POSITION + 1, "y"},
        {FIELD_POSITION + 2, "z"},
        {FIELD_VELOCITY, "vx"},
        {FIELD_VELOCITY + 1, "vy"},
        {FIELD_VELOCITY + 2, "vz"},
        {OUTCOME_ACCELERATION, "ax"},
        {OUTCOME_ACCELERATION + 1, "ay"},
        {OUTCOME_ACCELERATION + 2, "az"},
        {OUTCOME_NORMAL_FORCE, "normal_force"},
        {OUTCOME_FRICTION_FORCE, "friction_force"},
    };
    const Graph *graph = judge->model->scene.graph;
    bool *is_read = graph_needed(graph, &condition, 1);
    for (int index = 0; index < COUNT_OF(known); index++)
        for (Node node = 0; node <= condition; node++)
            if (is_read[node] && graph->nodes[node].operation == OP_INPUT &&
                graph->nodes[node].input == known[index].input)
                add_column(judge, known[index].label, node);
    free(is_read);
}

static void add_test(Judge *judge, const Expectation *expectation, const double *record)
{
    const Scene *scene = &judge->model->scene;
    bool has_condition = expectation->holds != NODE_ABSENT;
    Test test = {
        .expectation = expectation,
        .first_column = judge->columns.count,
        .time = scene_evaluate(scene, expectation->time, record),
        .nth = scene_evaluate(scene, expectation->nth, record),
        .tolerance = {scene_evaluate(scene, expectation->absolute, record),
                      scene_evaluate(scene, expectation->relative, record)},
    };
    if (expectation->count != NODE_ABSENT)
        test.count = scene_evaluate(scene, expectation->count, record);
    add_column(judge, "body", expectation->selects);
    add_column(judge, "holds", has_condition ? expectation->holds : NODE_ONE);
    FOR_EACH (value, expectation->values) {
        add_column(judge, value->column, value->actual);
        add_column(judge, value->column, value->expected);
    }
    test.first_witness = judge->columns.count;
    if (has_condition)
        add_witnesses(judge, expectation->holds);
    test.end_column = judge->columns.count;
    LIST_PUSH(&judge->arena, judge->tests, test);
}

static void apply_test(const Judge *judge, Test *test, const Row *row)
{
    const double *values = row->values + test->first_column;
    double holds = values[SLOT_HOLDS];
    test->matches++;
    if ((holds == 0 || isnan(holds)) && faults_count(&test->faults, judge->model, row)) {
        faults_describe(&test->faults, "expected \"%.300s\" to hold, but it %s",
                        test->expectation->holds_text, holds == 0 ? "is false" : "has no value");
        for (int column = test->first_witness; column < test->end_column; column++)
            faults_describe(
                &test->faults, "%s %s = %s", column == test->first_witness ? ", with" : ",",
                judge->columns.items[column].label, number_text(row->values[column]).text);
    }
    values += SLOT_VALUES;
    FOR_EACH (value, test->expectation->values) {
        faults_compare(&test->faults, judge->model, row, value->column, test->tolerance, values[1],
                       values[0]);
        values += 2;
    }
}

static bool selects(const Test *test, const Row *row)
{
    return row->values[test->first_column + SLOT_SELECTS] != 0;
}

static bool covers_row(const Judge *judge, const Test *test, const Row *row)
{
    if (test->expectation->at == AT_TIME)
        return fabs(row->time - test->time) <= judge->time_allowance;
    return test->expectation->at == AT_END ? row->ended_by != NULL
                                           : test->expectation->at == AT_EVERY_ROW;
}

static bool take_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Judge *judge = context;
    FOR_EACH (test, judge->tests)
        if (selects(test, row) && covers_row(judge, test, row))
            apply_test(judge, test, row);
    judge->last_time = greater(judge->last_time, row->time);
    if (row->ended_by)
        ledger_mark_ended(&judge->ledger, row->body);
    return true;
}

static bool take_event(void *context, const Event *event, Error *error)
{
    (void)error;
    Judge *judge = context;
    FOR_EACH (test, judge->tests) {
        const Expectation *expectation = test->expectation;
        if (expectation->at != AT_EVENT || !selects(test, &event->row) ||
            strcmp(expectation->event, event->name) != 0 ||
            (expectation->detail && strcmp(expectation->detail, event->detail) != 0))
            continue;
        if (expectation->count != NODE_ABSENT) {
            test->matches++;
            continue;
        }
        int64_t seen =
            ++ledger_counters(&judge->ledger, event->row.body)[test - judge->tests.items];
        test->most_events = greater_whole(seen, test->most_events);
        if ((double)seen == test->nth)
            apply_test(judge, test, &event->row);
    }
    return true;
}

static void take_progress(void *context, double share_done)
{
    (void)share_done;
    ledger_drop_ended(&((Judge *)context)->ledger);
}

static void conclude(const Judge *judge, const Test *test, double dt)
{
    const Expectation *expectation = test->expectation;
    Verdict *verdict = judge->verdict;
    if (expectation->count != NODE_ABSENT) {
        if ((double)test->matches != test->count)
            verdict_add(verdict, "%s: count of \"%.80s\" events: expected %s, got %" PRId64,
                        expectation->place, expectation->event, number_text(test->count).text,
                        test->matches);
    } else if (test->matches) {
        verdict_add_faults(verdict, expectation->place, &test->faults);
    } else if (expectation->at == AT_EVENT) {
        verdict_add(verdict,
                    "%s: no event matches: expected \"%.80s\" number %s, but no chosen body has "
                    "more than %" PRId64,
                    expectation->place, expectation->event, number_text(test->nth).text,
                    test->most_events);
    } else if (expectation->at == AT_TIME) {
        verdict_add(verdict,
                    "%s: no row matches: no chosen body has one at t = %s; rows are %s apart, and "
                    "the last is at t = %s",
                    expectation->place, number_text(test->time).text, number_text(dt).text,
                    number_text(judge->last_time).text);
    } else {
        verdict_add(verdict, "%s: no row matches: no chosen body was born", expectation->place);
    }
}

static bool simulate(Judge *judge, int thread_count, Error *error)
{
    /* `output.every` must not hide a row from an expectation. */
    SimulationOptions options = {.columns = judge->columns,
                                 .allows_non_finite = true,
                                 .every = 1,
                                 .only_last_rows = true,
                                 .thread_count = thread_count};
    FOR_EACH (expectation, judge->model->expectations)
        options.only_last_rows &= expectation->at == AT_END || expectation->at == AT_EVENT;
    Sink sink = {.context = judge,
                 .row = take_row,
                 .event = expectations_need_events(judge->model) ? take_event : NULL,
                 .kept_warning = &judge->verdict->warning,
                 .progress = take_progress};
    return simulation_run(judge->model, &options, &sink, error);
}

bool expectations_check(const Model *model, int thread_count, Verdict *verdict, Error *error)
{
    Judge judge = {.model = model, .verdict = verdict, .ledger.width = model->expectations.count};
    Plan plan;
    bool succeeded = plan_make(&judge.arena, model, (Run){0}, &plan, error);
    if (succeeded) {
        double *record = ARENA_NEW(&judge.arena, double, model->world.field_count);
        model_bind(model, (Run){0}, record);
        FOR_EACH (expectation, model->expectations)
            add_test(&judge, expectation, record);
        judge.time_allowance = lesser(1e-9, plan.dt / 2);
        succeeded = simulate(&judge, thread_count, error);
    }
    for (int index = 0; succeeded && index < judge.tests.count; index++)
        conclude(&judge, &judge.tests.items[index], plan.dt);
    ledger_free(&judge.ledger);
    arena_free(&judge.arena);
    return succeeded || FAIL_AT(error, "%s", model->name);
}
