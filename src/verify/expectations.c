/* A test of every row of every body has its formulas among the simulation's columns, which are
 * worked out in vectors. Any other would waste those on most rows. It asks only for what its
 * formulas read, such as x or a force, and runs them itself on the rows that it is about. */
#include "verify/verdict.h"

#include "base/memory.h"
#include "base/number.h"
#include "sim/simulation.h"
#include "verify/agenda.h"

#include <inttypes.h>

/* The outputs of a test's program. Each value's actual and expected follow. */
enum { SLOT_HOLDS, SLOT_VALUES };

typedef struct {
    const Expectation *expectation;
    const Program *program;
    double *outputs;  /* NULL when they are columns, */
    int first_column; /* from this one on. */
    Tolerance tolerance;
    double count;
    bool has_matched;
    Faults faults;
} Test;

typedef struct {
    Arena arena;
    const Model *model;
    Verdict *verdict;
    Test *tests;
    double *moments; /* Each test's time or `nth`. */
    Agenda *agenda;
    Columns columns;
    int *column_of; /* By input of the graph. An outcome's number is negative. */
    double *inputs; /* Likewise. */
    double last_time;
} Judge;

bool expectations_need_events(const Model *model)
{
    FOR_EACH (expectation, model->expectations)
        if (expectation->at == AT_EVENT)
            return true;
    return false;
}

static int add_column(Judge *judge, Node node)
{
    LIST_PUSH(&judge->arena, judge->columns, (Column){.label = "", .node = node});
    return judge->columns.count - 1;
}

static void add_test(Judge *judge, int number, const double *record)
{
    const Scene *scene = &judge->model->scene;
    const Expectation *expectation = &judge->model->expectations.items[number];
    NodeList roots = {0};
    LIST_PUSH(&judge->arena, roots,
              expectation->holds == NODE_ABSENT ? NODE_ONE : expectation->holds);
    FOR_EACH (value, expectation->values) {
        LIST_PUSH(&judge->arena, roots, value->actual);
        LIST_PUSH(&judge->arena, roots, value->expected);
    }
    Test *test = &judge->tests[number];
    *test = (Test){
        .expectation = expectation,
        .program = program_compile(&judge->arena, scene->graph, roots.items, roots.count, 0),
        .first_column = judge->columns.count,
        .tolerance = {scene_evaluate(scene, expectation->absolute, record),
                      scene_evaluate(scene, expectation->relative, record)},
    };
    if (expectation->at == AT_EVERY_ROW && expectation->bodies.group == ANY_BODY) {
        FOR_EACH (root, roots)
            add_column(judge, *root);
    } else {
        test->outputs = ARENA_NEW(&judge->arena, double, roots.count);
    }
    if (expectation->count != NODE_ABSENT)
        test->count = scene_evaluate(scene, expectation->count, record);
    judge->moments[number] = scene_evaluate(
        scene, expectation->at == AT_EVENT ? expectation->nth : expectation->time, record);
}

/* One for each input that some test reads. */
static void add_input_columns(Judge *judge)
{
    const Model *model = judge->model;
    int outcome_count = -tally_input(&model->scene, model->scene.interactions->tallies.count - 1);
    int input_count = outcome_count + model->field_count;
    judge->column_of = ARENA_NEW(&judge->arena, int, input_count) + outcome_count;
    judge->inputs = ARENA_NEW(&judge->arena, double, input_count) + outcome_count;
    bool *is_read = ARENA_NEW(&judge->arena, bool, input_count) + outcome_count;
    for (const Test *test = judge->tests; test < judge->tests + model->expectations.count; test++)
        for (int index = 0; index < test->program->input_count; index++)
            is_read[test->program->inputs[index]] = true;
    const Graph *graph = model->scene.graph;
    for (Node node = 0; node < graph->count; node++) {
        int input = graph->nodes[node].input;
        if (graph->nodes[node].operation == OP_INPUT && input >= -outcome_count &&
            input < model->field_count && is_read[input])
            judge->column_of[input] = add_column(judge, node);
    }
}

/* Quotes the parts of the state that a false condition reads. */
static void describe_witnesses(Judge *judge, Test *test, const Row *row)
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
    const Program *condition =
        program_compile(&judge->arena, judge->model->scene.graph, &test->expectation->holds, 1, 0);
    const char *joint = ", with";
    for (int index = 0; index < COUNT_OF(known); index++) {
        for (int read = 0; read < condition->input_count; read++) {
            if (condition->inputs[read] != known[index].input)
                continue;
            faults_describe(&test->faults, "%s %s = %s", joint, known[index].label,
                            number_text(row->values[judge->column_of[known[index].input]]).text);
            joint = ",";
        }
    }
}

static const double *outputs_on(const Judge *judge, const Test *test, const Row *row)
{
    if (!test->outputs)
        return row->values + test->first_column;
    for (int index = 0; index < test->program->input_count; index++) {
        int input = test->program->inputs[index];
        judge->inputs[input] = row->values[judge->column_of[input]];
    }
    program_evaluate(test->program, judge->inputs, test->outputs);
    return test->outputs;
}

static void apply_test(void *context, int number, const Row *row)
{
    Judge *judge = context;
    Test *test = &judge->tests[number];
    test->has_matched = true;
    const double *values = outputs_on(judge, test, row);
    double holds = values[SLOT_HOLDS];
    if ((holds == 0 || isnan(holds)) && faults_count(&test->faults, judge->model, row)) {
        faults_describe(&test->faults, "expected \"%.300s\" to hold, but it %s",
                        test->expectation->holds_text, holds == 0 ? "is false" : "has no value");
        describe_witnesses(judge, test, row);
    }
    values += SLOT_VALUES;
    FOR_EACH (value, test->expectation->values) {
        faults_compare(&test->faults, judge->model, row, value->column, test->tolerance, values[1],
                       values[0]);
        values += 2;
    }
}

static bool take_row(void *context, const Row *row, Error *error)
{
    (void)error;
    Judge *judge = context;
    agenda_take_row(judge->agenda, row);
    judge->last_time = greater(judge->last_time, row->time);
    return true;
}

static bool take_event(void *context, const Event *event, Error *error)
{
    (void)error;
    agenda_take_event(((Judge *)context)->agenda, event);
    return true;
}

static void take_progress(void *context, double share_done)
{
    (void)share_done;
    agenda_forget_ended(((Judge *)context)->agenda);
}

static void conclude(const Judge *judge, int number, double dt)
{
    const Test *test = &judge->tests[number];
    EventCounts events = agenda_event_counts(judge->agenda, number);
    NumberText moment = number_text(judge->moments[number]);
    const Expectation *expectation = test->expectation;
    Verdict *verdict = judge->verdict;
    if (expectation->count != NODE_ABSENT) {
        if ((double)events.total != test->count)
            verdict_add(verdict, "%s: count of \"%.80s\" events: expected %s, got %" PRId64,
                        expectation->place, expectation->event, number_text(test->count).text,
                        events.total);
    } else if (test->has_matched) {
        verdict_add_faults(verdict, expectation->place, &test->faults);
    } else if (expectation->at == AT_EVENT) {
        verdict_add(verdict,
                    "%s: no event matches: expected \"%.80s\" number %s, but no chosen body has "
                    "more than %" PRId64,
                    expectation->place, expectation->event, moment.text, events.most_of_one_body);
    } else if (expectation->at == AT_TIME) {
        verdict_add(verdict,
                    "%s: no row matches: no chosen body has one at t = %s; rows are %s apart, and "
                    "the last is at t = %s",
                    expectation->place, moment.text, number_text(dt).text,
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

static bool judge_run(Judge *judge, double dt, int thread_count, Error *error)
{
    const Model *model = judge->model;
    int count = model->expectations.count;
    judge->tests = ARENA_NEW(&judge->arena, Test, count);
    judge->moments = ARENA_NEW(&judge->arena, double, count);
    double *record = ARENA_NEW(&judge->arena, double, model->field_count);
    model_bind(model, (Run){0}, record);
    for (int number = 0; number < count; number++)
        add_test(judge, number, record);
    add_input_columns(judge);
    judge->agenda = agenda_create(model, judge->moments, lesser(1e-9, dt / 2), apply_test, judge);
    bool succeeded = simulate(judge, thread_count, error);
    for (int number = 0; succeeded && number < count; number++)
        conclude(judge, number, dt);
    agenda_free(judge->agenda);
    return succeeded;
}

bool expectations_check(const Model *model, int thread_count, Verdict *verdict, Error *error)
{
    Judge judge = {.model = model, .verdict = verdict};
    Plan plan;
    bool succeeded = plan_make(&judge.arena, model, (Run){0}, &plan, error) &&
                     judge_run(&judge, plan.dt, thread_count, error);
    arena_free(&judge.arena);
    return succeeded || FAIL_AT(error, "%s", model->name);
}
