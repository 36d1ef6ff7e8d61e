#include "scenario/source.h"

#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { LARGEST_SCENARIO = 64 << 20, CHUNK = 16 << 10 };

static bool read_all(Buffer *text, FILE *file, Error *error)
{
    struct stat status;
    bool fits = fstat(fileno(file), &status) != 0 || status.st_size <= LARGEST_SCENARIO;
    for (size_t size = 1; fits && size; fits = text->size <= LARGEST_SCENARIO) {
        size = fread(buffer_reserve(text, CHUNK), 1, CHUNK, file);
        text->size += size;
    }
    *buffer_reserve(text, 1) = '\0';
    if (!fits)
        return FAIL_INPUT(error, "the scenario is larger than the limit of 64 MiB; use \"count\" "
                                 "or an emitter for many bodies");
    return !ferror(file) || FAIL_INPUT(error, "cannot read it: %s", strerror(errno));
}

bool source_read(Source *source, const char *path, Error *error)
{
    *source = (Source){.path = path};
    FILE *file = text_is_dash(path) ? stdin : fopen(path, "rb");
    if (!file)
        return FAIL_INPUT(error, "%s: cannot open it: %s", path, strerror(errno));
    bool is_read = source_read_stream(source, path, file, error);
    if (file != stdin)
        fclose(file);
    return is_read;
}

bool source_read_stream(Source *source, const char *path, FILE *file, Error *error)
{
    *source = (Source){.path = path};
    return read_all(&source->text, file, error) || FAIL_AT(error, "%s", source_name(source));
}

const char *source_name(const Source *source)
{
    return text_is_dash(source->path) ? "standard input" : source->path;
}

void source_free(Source *source)
{
    buffer_free(&source->text);
}

const char *source_path_beside(Arena *arena, const char *scenario, const char *name)
{
    const char *slash = strrchr(scenario, '/');
    if (*name == '/')
        return arena_text(arena, name);
    if (!slash) /* Here "-" would mean standard input. */
        return arena_format(arena, "%s%s", text_is_dash(name) ? "./" : "", name);
    return arena_format(arena, "%.*s/%s", (int)(slash - scenario), scenario, name);
}

const char *source_json_ending(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ".json") == 0 ? dot : path + strlen(path);
}
