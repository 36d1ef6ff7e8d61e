#include "table/marks.h"

#include "table/sample.h"
#include "table/spelling.h"

#include <inttypes.h>

bool marks_check(Marks *marks, const char *text, char mark, int64_t line, Error *error)
{
    if (!mark || mark == marks->mark)
        return true;
    if (marks->mark)
        return !spelling_could_group(text) ||
               FAIL_INPUT(error,
                          "\"%s\" is in doubt, as other numbers have a decimal %s; write "
                          "numbers without thousands separators",
                          text, mark == ',' ? "point" : "comma");
    if (mark == ',' && marks->delimiter != ';' && spelling_could_group(text))
        return FAIL_INPUT(error,
                          "\"%s\" could have a decimal comma or a thousands separator; "
                          "use a decimal point and no separator",
                          text);
    if (mark == ',' || marks->delimiter != ';' || !spelling_could_group(text)) {
        marks->mark = mark;
    } else if (!marks->doubtful_line) {
        marks->doubtful_line = line;
        snprintf(marks->doubtful, sizeof marks->doubtful, "%s", text);
    }
    return true;
}

bool marks_follow(Marks *marks, const TextRows *rows, bool has_ended, Error *error)
{
    if (!marks->mark && marks->delimiter == ';' && !has_ended)
        marks->mark = shape_of(rows).decimal_mark;
    if (!marks->doubtful_line || marks->mark == '.' || (!marks->mark && !has_ended))
        return true;
    return FAIL_INPUT(error,
                      "line %" PRId64 ": \"%s\" could have a decimal point or a thousands "
                      "separator; between semicolons, write a decimal comma and no separator, or "
                      "separate the fields with commas",
                      marks->doubtful_line, marks->doubtful);
}
