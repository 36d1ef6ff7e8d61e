#include "plot/units.h"

#include "base/memory.h"

#include <regex.h>
#include <stdbool.h>
#include <stdio.h>

const char *units_of(const char *column)
{
    static const struct {
        const char *names, *unit;
    } units[] = {
        {"t|dt|age", "s"},
        {"[xyz]|radius", "m"},
        {"v[xyz]|speed", "m/s"},
        {"a[xyz]", "m/s^2"},
        {"mass", "kg"},
        {"kinetic_energy", "J"},
        {"normal_force|friction_force|.+_f[xyz]", "N"},
    };
    for (int index = 0; index < COUNT_OF(units); index++) {
        char text[128];
        snprintf(text, sizeof text, "^(%s)(_(mean|sd|min|max|p[0-9]+))?$", units[index].names);
        regex_t pattern;
        if (regcomp(&pattern, text, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
            memory_exhausted();
        bool matches = regexec(&pattern, column, 0, NULL, 0) == 0;
        regfree(&pattern);
        if (matches)
            return units[index].unit;
    }
    return "";
}
