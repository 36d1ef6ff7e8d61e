#include "scenario/survey.h"

#include "base/text.h"
#include "scenario/scenario.h"
#include "scenario/value.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SCHEMA = 1 << 20, LONGEST_PREAMBLE = 4096 };

/* Reading from a pipe would take the text from the command that needs it. */
static bool is_regular(const char *path, struct stat *status)
{
    return !text_is_dash(path) && stat(path, status) == 0 && S_ISREG(status->st_mode);
}

static FILE *open_regular(const char *path)
{
    struct stat status;
    return is_regular(path, &status) ? fopen(path, "rb") : NULL;
}

/* The next byte that is neither space, nor part of a byte-order mark, nor UTF-16's padding. */
static int next_mark(FILE *file)
{
    int byte;
    do
        byte = getc(file);
    while (byte != EOF && (byte <= ' ' || strchr(TEXT_BYTE_ORDER_MARK "\xfe\xff", byte)));
    return byte;
}

bool survey_is_scenario(const char *path)
{
    FILE *file = open_regular(path);
    if (!file)
        return false;
    /* In a .json file, a comment or the like may have strayed in before the brace. */
    int preamble = *source_json_ending(path) ? LONGEST_PREAMBLE : 0, mark = next_mark(file);
    while (mark != '{' && mark != EOF && preamble-- > 0)
        mark = next_mark(file);
    fclose(file);
    return mark == '{';
}

bool survey_is_schema(const char *path)
{
    static const char standard[] = "//json-schema.org/";
    struct stat status;
    Source source = {0};
    Error ignored;
    cJSON *json = NULL;
    if (is_regular(path, &status) && status.st_size <= LARGEST_SCHEMA &&
        source_read(&source, path, &ignored) && strstr(source.text.bytes, standard))
        json = syntax_parse(source.text.bytes, source.text.size, &ignored);
    const char *dialect = cJSON_GetStringValue(cJSON_GetObjectItem(json, "$schema"));
    bool is_schema = dialect && strstr(dialect, standard);
    /* A scenario that names the wrong "$schema" must still be checked. */
    FOR_KEYS (key, &scenario_keys)
        is_schema = is_schema && !cJSON_GetObjectItem(json, key->name);
    cJSON_Delete(json);
    source_free(&source);
    return is_schema;
}

static bool skip_past_file_key(FILE *file)
{
    static const char key[] = "\"file\"";
    int matched = 0;
    for (int byte; key[matched] && (byte = getc(file)) != EOF;)
        matched = tolower(byte) == key[matched] ? matched + 1 : byte == '"';
    return !key[matched];
}

/* The JSON value that comes next, or NULL. It stays unread. */
static cJSON *peek_value(FILE *file)
{
    char text[2 * PATH_MAX];
    size_t size = fread(text, 1, sizeof text, file);
    fseek(file, -(long)size, SEEK_CUR);
    return cJSON_ParseWithLength(text, size);
}

void survey_tables(const char *path, Names *tables)
{
    FILE *file = open_regular(path);
    if (!file)
        return;
    while (skip_past_file_key(file)) {
        cJSON *value = next_mark(file) == ':' ? peek_value(file) : NULL;
        const char *name = cJSON_GetStringValue(value);
        if (name)
            names_index(tables, source_path_beside(tables->arena, path, name));
        cJSON_Delete(value);
    }
    fclose(file);
}
