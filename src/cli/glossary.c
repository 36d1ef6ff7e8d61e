/* What each column, function and constant means. */
#include "cli/help.h"

#include "base/memory.h"
#include "formula/token.h"

#include <string.h>
#include <strings.h>

typedef struct {
    const char *terms, *meaning;
} Entry;

static const Entry of_columns[] = {
    {"step, t, body", "The row's step, its time (s) and the body's name."},
    {"x, y, z", "Position (m)."},
    {"vx, vy, vz", "Velocity (m/s)."},
    {"ax, ay, az", "Acceleration (m/s^2), contact forces included."},
    {"speed", "The size of the velocity (m/s)."},
    {"latitude, longitude, altitude",
     "With an `earth`: the geodetic position (degrees, degrees, m)."},
    {"age", "The time since the body's birth (s)."},
    {"mass, radius, area, volume", "The body's, as they are now (kg, m, m^2, m^3)."},
    {"kinetic_energy", "Half the mass times the speed squared (J)."},
    {"normal_force, friction_force",
     "The sizes of all surfaces' summed push, and of friction (N)."},
    {"NAME_fx, NAME_fy, NAME_fz", "The force called NAME (N)."},
    {"NAME_airspeed, NAME_mach, NAME_re",
     "The speed through the fluid called NAME (m/s), and the Mach and Reynolds numbers."},
    {"NAME_density, NAME_q",
     "The density (kg/m^3) of the fluid called NAME, and its dynamic pressure (Pa)."},
    {"NAME_tension", "The pull in the link called NAME, in its piece that ends at this body, "
                     "or else starts at it (N). A push is negative."},
    {"total_energy", "The kinetic and potential energy of all bodies (J)."},
    {"potential_energy", "The energy of height in a constant gravity, from the origin (J)."},
    {"NAME_work", "The work that the force called NAME has done (J). A loss is negative."},
    {"friction_work, impact_work", "The work of sliding, and of impacts with surfaces (J)."},
    {"highest(FORMULA), lowest(FORMULA)", "The extremes of a formula since the body's start."},
    {"integral(FORMULA)", "The integral of a formula over the time since the body's start."},
    {"total(FORMULA)", "In a formula: the sum over all living bodies."},
    {"BODY.x, BODY.distance, ...",
     "Another body's variables and properties, and how far away it is."},
    {"NAME", "A parameter or a property."},
    {"LABEL=FORMULA", "Any formula of these."},
    {0},
};

static const Entry of_functions[] = {
    {"sin(a), cos(a), tan(a)", "Of an angle in radians. For degrees, write sin(30 * deg)."},
    {"asin(a), acos(a), atan(a)", "The inverses of sin, cos and tan, in radians."},
    {"atan2(y, x)", "The angle of the point (x, y), from -pi to pi."},
    {"sinh(a), cosh(a), tanh(a)", "The hyperbolic functions."},
    {"exp(a), pow(a, b), sqrt(a)", "e^a, a^b and the square root."},
    {"log(a), log10(a)", "The natural logarithm, and that to base 10."},
    {"hypot(a, b, ...)", "The root of the sum of the squares."},
    {"abs(a), sign(a)", "The size of a, and -1, 0 or 1."},
    {"floor(a), ceil(a), round(a)",
     "The whole number below, above or nearest. Halves go away from 0."},
    {"min(a, b, ...), max(a, b, ...)", "The least and the greatest of the arguments."},
    {"clamp(x, lo, hi)", "x, kept within its bounds."},
    {"noise(a, ...)", "A smooth random function of one to four arguments, between -1 and 1, and "
                      "fixed by the `seed`."},
    {"uniform(lo, hi), normal(mean, sd)",
     "Random draws: once a run in `parameters`, and once a body in its starting values."},
    {"lognormal(mu, sigma)", "A random draw whose natural logarithm is normal(mu, sigma)."},
    {"g1(mach), g7(mach)", "The drag coefficients of the standard projectiles G1 and G7."},
    {"us1976_density(h), us1976_pressure(h), us1976_temperature(h)",
     "The US Standard Atmosphere at h metres above sea level (kg/m^3, Pa, K)."},
    {"pi, e, deg", "3.14159..., 2.71828..., and a degree in radians."},
    {"inch, ft, yd, mile", "Lengths in m. So 100 * yd is 100 yards, and x / yd is x in yards."},
    {"mph, knot, kmh", "Speeds in m/s."},
    {"lb, grain", "Masses in kg."},
    {0},
};

static const Entry *const parts[GLOSSARY_PART_COUNT] = {
    [GLOSSARY_COLUMNS] = of_columns, [GLOSSARY_FUNCTIONS] = of_functions};

/* It stands for a name of the user's own. */
static const char OWN[] = "NAME_";

void glossary_write(Page *page, GlossaryPart part)
{
    for (const Entry *entry = parts[part]; entry->terms; entry++)
        page_entry(page, entry->terms, entry->meaning);
}

/* Those that are not arguments, parts of BODY.x, or placeholders in capitals. */
static void add_names(const Entry *entry, Names *names)
{
    bool starts_term = true;
    int depth = 0;
    for (Token token = token_scan(entry->terms); token.kind != TOKEN_END;
         token = token_scan(token.start + token.length)) {
        const char *text = arena_format(names->arena, "%.*s", token.length, token.start);
        if (starts_term && token.kind == TOKEN_NAME && strpbrk(text, "abcdefghijklmnopqrstuvwxyz"))
            names_index(names, text);
        depth += token_is(token, "(") - token_is(token, ")");
        starts_term = !depth && token_is(token, ",");
    }
}

static bool has_ending(const char *text, const char *ending)
{
    size_t length = strlen(text), tail = strlen(ending);
    return length > tail && text[length - tail - 1] == '_' &&
           strcasecmp(text + length - tail, ending) == 0;
}

static bool matches(const char *name, const char *topic, bool is_loose)
{
    bool is_own = strncmp(name, OWN, strlen(OWN)) == 0;
    return strcasecmp(name, topic) == 0 ||
           (is_loose &&
            (has_ending(name, topic) || (is_own && has_ending(topic, name + strlen(OWN)))));
}

bool glossary_find(Page *page, const char *topic, bool is_loose)
{
    bool is_found = false;
    for (int part = 0; part < COUNT_OF(parts); part++) {
        for (const Entry *entry = parts[part]; entry->terms; entry++) {
            Names names = {.arena = page->arena};
            add_names(entry, &names);
            bool is_meant = false;
            FOR_EACH (name, names.texts)
                is_meant |= matches(*name, topic, is_loose);
            if (is_meant)
                page_entry(page, entry->terms, entry->meaning);
            is_found |= is_meant;
        }
    }
    return is_found;
}

void glossary_topics(Names *topics)
{
    for (int part = 0; part < COUNT_OF(parts); part++)
        for (const Entry *entry = parts[part]; entry->terms; entry++)
            add_names(entry, topics);
}
