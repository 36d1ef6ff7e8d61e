#include "cli/help.h"

#include "formula/functions.h"

static void write_scenario(Page *page)
{
    page_prose(page, "A scenario is a JSON object. This one drops a ball:");
    page_code(page, "{\"dt\": 0.1, \"duration\": 2, \"ground\": {}, "
                    "\"bodies\": [{\"position\": [0, 0, 5]}]}");
    key_help_top(page);
    page_prose(
        page,
        "`trajsim help KEY` says more about each, and `trajsim example` lists whole scenarios.");
}

static void write_keys(Page *page)
{
    page_prose(page,
               "Any number may be a formula in double quotes. A vector is three numbers. Keys "
               "and keywords match in any letter case, and every object with fixed keys may "
               "have a `description`.");
    key_help_all(page);
}

static void write_forces(Page *page)
{
    key_help_find(page, "forces");
    page_prose(page, "`trajsim help TYPE` lists the keys of each.");
}

static void write_events(Page *page)
{
    page_prose(page, "`trajsim run --events FILE` logs the built-in events and the scenario's own, "
                     "with the state just before each.");
    key_help_find(page, "events");
    page_prose(page, "A `when` may read NAME_tension, so with `cut` a link can break. The jerk "
                     "of a rigid rope is an impulse and no tension.");
}

static void write_integrators(Page *page)
{
    key_help_find(page, "integrator");
    page_prose(page, "All but `accurate` take exactly one plain step of dt, to reproduce a game "
                     "engine or a textbook. `trajsim converge` measures the error.");
}

static const char *function_list(Arena *arena, bool wants_constants)
{
    static const char *const operands[] = {"", "(a", "(a, b", "(a, b, c", "(a, b, c, d"};
    const char *list = "";
    for (const Function *function = functions; function->name; function++)
        if (wants_constants == !function->operand_count)
            list = arena_format(arena, "%s%s%s%s%s%s", list, *list ? ", " : "", function->name,
                                operands[function->operand_count],
                                function->takes_more ? ", ..." : "", wants_constants ? "" : ")");
    return list;
}

static void write_formulas(Page *page)
{
    page_prose(page, "Wherever a number is expected, a text holds a formula:");
    page_code(page, "\"speed0 * cos(35 * deg)\"");
    page_entry(page, "operators",
               "From the loosest: a ? b : c, then ||, &&, == !=, < <= > >=, + -, * / %, a leading "
               "- or !, and ^ (or **). So -2^2 is -4. % takes the sign of its divisor. Comparisons "
               "do not chain.");
    page_entry(page, "functions", function_list(page->arena, false));
    page_entry(page, "constants", function_list(page->arena, true));
    page_entry(page, "your names", "The scenario's parameters and tables.");
    page_entry(page, "the body",
               "t, dt, x, y, z, vx, vy, vz, speed, mass, radius, area, age, i and its properties: "
               "in forces, gravity, the ground's coefficients, events, columns and expectations.");
    page_entry(page, "the Earth",
               "With an `earth`, the body's latitude, longitude (degrees) and altitude. A ground's "
               "height sees the first two.");
    page_entry(page, "other bodies",
               "BODY.x, BODY.distance and so on read a body by its name. other.x and so on read "
               "the second body, in a force between bodies and in an event on `collide`.");
    page_entry(page, "links", "NAME_tension: in events, columns and expectations.");
    page_prose(page, "What the functions and constants mean:");
    glossary_write(page, GLOSSARY_FUNCTIONS);
}

static void write_columns(Page *page)
{
    page_prose(page, "--columns, or `columns` in a scenario's `output`, chooses what to write. The "
                     "default is the first nine.");
    page_code(page, "trajsim run ball.json --columns 't,z,energy=kinetic_energy+mass*9.80665*z'");
    glossary_write(page, GLOSSARY_COLUMNS);
}

static void write_statuses(Page *page)
{
    page_entry(page, "0", "Success.");
    page_entry(page, "1", "A comparison, an expectation or a goal failed.");
    page_entry(page, "2", "Bad usage, bad input, or an error in reading or writing.");
    page_entry(page, "3", "The simulation failed. The message names the body and the time.");
}

const Guide guides[] = {
    {"scenario", "The keys at the top of a scenario.", write_scenario, NULL},
    {"forces", "The types of force.", write_forces, NULL},
    {"events", "Impacts, crossings and a scenario's own events.", write_events, NULL},
    {"integrators", "The ways to take a step.", write_integrators, NULL},
    {"keys", "Every key of a scenario.", write_keys, "Keys"},
    {"formulas", "Operators, functions and variables.", write_formulas, "Formulas"},
    {"columns", "What can be written for each row.", write_columns, "Columns"},
    {"status", "Exit statuses.", write_statuses, "Exit status"},
    {0},
};
