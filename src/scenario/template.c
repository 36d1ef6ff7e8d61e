/* Printing a cJSON tree would lose the author's layout. So this edits the text, and has cJSON say
 * only where each value ends. */
#include "scenario/template.h"

#include "base/number.h"
#include "base/text.h"
#include "table/columns.h"
#include "table/spelling.h"

#include <cjson/cJSON.h>
#include <ctype.h>

enum { LINE_WIDTH = 100 };

static const char SPACES[] = " \t\r\n", POINTS_INDENT[] = "\n      ";

/* A key and its value, as places in the text. */
typedef struct {
    const char *key, *text; /* `text` is NULL unless the value is one. */
    const char *start, *value, *end;
} Member;

typedef LIST(Member) Members;

/* Moves past one value. Returns it if it is a text, and else NULL. */
static const char *pass_value(Arena *arena, const char **place)
{
    cJSON *json = cJSON_ParseWithOpts(*place, place, false);
    const char *text = cJSON_IsString(json) ? arena_text(arena, json->valuestring) : NULL;
    cJSON_Delete(json);
    return text;
}

static const char *past_mark(const char *place, char mark)
{
    place += strspn(place, SPACES);
    place += *place == mark;
    return place + strspn(place, SPACES);
}

static Members members_of(Arena *arena, const char *object)
{
    Members members = {0};
    for (const char *place = past_mark(object, '{'); *place == '"'; place = past_mark(place, ',')) {
        Member member = {.start = place};
        member.key = pass_value(arena, &place);
        if (!member.key)
            break;
        member.value = place = past_mark(place, ':');
        member.text = pass_value(arena, &place);
        member.end = place;
        LIST_PUSH(arena, members, member);
    }
    return members;
}

/* Zeroed if there is none. */
static Member member_named(Members members, const char *key)
{
    FOR_EACH (member, members)
        if (strcmp(member->key, key) == 0)
            return *member;
    return (Member){0};
}

/* Those of the object under a key at the top of the scenario. */
static Members section_of(Arena *arena, const char *scenario, const char *key)
{
    Member section = member_named(members_of(arena, scenario), key);
    return section.key ? members_of(arena, section.value) : (Members){0};
}

static const char *replaced(Arena *arena, const char *text, const char *start, const char *end,
                            const char *with)
{
    return arena_format(arena, "%.*s%s%s", (int)(start - text), text, with, end);
}

/* The comma before it goes too, or the one after it if it is the first. */
static const char *without(Arena *arena, const char *text, Members members, const char *key)
{
    FOR_EACH (member, members) {
        if (strcmp(member->key, key) != 0)
            continue;
        if (member == members.items)
            return replaced(arena, text, member->start, past_mark(member->end, ','), "");
        return replaced(arena, text, member[-1].end, member->end, "");
    }
    return text;
}

static bool is_in_name(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *found = text; (found = strstr(found, name)); found++)
        if ((found == text || !is_in_name(found[-1])) && !is_in_name(found[strlen(name)]))
            return true;
    return false;
}

/* A parameter reads only earlier ones, so one pass from the last finds all that are unused. */
static const char *without_unused_parameters(Arena *arena, const char *text)
{
    Members all = section_of(arena, text, "parameters");
    for (int index = all.count - 1; index >= 0; index--) {
        const char *name = all.items[index].key;
        const char *rest = without(arena, text, section_of(arena, text, "parameters"), name);
        if (!mentions(without(arena, rest, members_of(arena, rest), "description"), name))
            text = rest;
    }
    if (section_of(arena, text, "parameters").count)
        return text;
    return without(arena, text, members_of(arena, text), "parameters");
}

/* Each number has the digits that read back to the same bits. */
static const char *points_text(Arena *arena, double *const *columns, int count, bool is_motor)
{
    /* A motor's file leaves out the point (0, 0). */
    const char *lines = "", *line = is_motor && columns[0][0] > 0 ? "[0, 0], " : "";
    for (int row = 0; row < count; row++) {
        const char *point = arena_format(arena, "[%s, %s], ", number_text(columns[0][row]).text,
                                         number_text(columns[1][row]).text);
        if (strlen(POINTS_INDENT) + strlen(line) + strlen(point) > LINE_WIDTH) {
            lines =
                arena_format(arena, "%s%s%.*s", lines, POINTS_INDENT, (int)strlen(line) - 1, line);
            line = "";
        }
        line = arena_format(arena, "%s%s", line, point);
    }
    return arena_format(arena, "[%s%s%.*s\n    ]", lines, POINTS_INDENT, (int)strlen(line) - 2,
                        line);
}

/* NULL for a grid, which has no form as points, and for a file that is absent or unreadable. */
static const char *read_points(Arena *arena, Members table, const char *path,
                               const TemplateFile *file)
{
    Member x = member_named(table, "x");
    while (file->name && strcmp(file->name, path) != 0)
        file++;
    if (!file->name || (x.key && !x.text))
        return NULL;
    FILE *stream = fmemopen(arena_text(arena, file->text), strlen(file->text), "r");
    if (!stream)
        return NULL;
    const char *names[] = {x.text, member_named(table, "y").text};
    double *columns[2];
    int count;
    Error error;
    bool is_read = columns_read_stream(arena, stream, path, names, 2, columns, &count, &error);
    fclose(stream);
    return is_read ? points_text(arena, columns, count, spelling_is_motor(path)) : NULL;
}

/* NULL if it is not from a file, or must stay so. */
static const char *inline_table(Arena *arena, Members table, const TemplateFile *files)
{
    const char *path = member_named(table, "file").text;
    const char *points = path ? read_points(arena, table, path, files) : NULL;
    if (!points)
        return NULL;
    bool ends_at_zero = spelling_is_motor(path) && !member_named(table, "outside").key;
    const char *rules = ends_at_zero ? "\"outside\": \"zero\", " : "";
    FOR_EACH (member, table)
        if (!mentions("file x y", member->key))
            rules = arena_format(arena, "%s%s, ", rules,
                                 text_between(arena, member->start, member->end));
    return arena_format(arena, "{ %s\"points\": %s }", rules, points);
}

static const char *with_inline_tables(Arena *arena, const char *text, const TemplateFile *files)
{
    for (int index = 0; index < section_of(arena, text, "tables").count; index++) {
        Member table = section_of(arena, text, "tables").items[index];
        const char *written = inline_table(arena, members_of(arena, table.value), files);
        if (written)
            text = replaced(arena, text, table.value, table.end, written);
    }
    return text;
}

const char *template_text(Arena *arena, const char *scenario, const TemplateFile *files)
{
    const char *text = without(arena, scenario, members_of(arena, scenario), "expect");
    text = with_inline_tables(arena, without_unused_parameters(arena, text), files);
    return strstr(text, "\"file\"") ? NULL : text;
}

const char *template_title(Arena *arena, const char *scenario)
{
    const char *description = member_named(members_of(arena, scenario), "description").text;
    if (!description)
        return "";
    const char *stop = strstr(description, ". ");
    return stop ? text_between(arena, description, stop + 1) : description;
}
