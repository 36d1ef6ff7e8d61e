#include "cli/suite.h"

#include "base/names.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    const char *golden_folder;
    Suite *suite;
    Error *error;
} Search;

/* The folders that lead to the one in hand. A link back to one of them is not followed. */
typedef struct Trail {
    struct stat status;
    const struct Trail *outer;
} Trail;

static const char *join(Arena *arena, const char *folder, const char *name)
{
    bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    return arena_format(arena, "%s%s%s", folder, needs_slash ? "/" : "", name);
}

static size_t length_without_json(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".json") == 0 ? (size_t)(dot - name) : strlen(name);
}

static void add_file(const Search *search, const char *path, const char *relative)
{
    SuiteEntry entry = {.path = path};
    if (search->golden_folder)
        entry.golden = join(
            search->arena, search->golden_folder,
            arena_format(search->arena, "%.*s.csv", (int)length_without_json(relative), relative));
    LIST_PUSH(search->arena, *search->suite, entry);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static bool is_on_trail(const Trail *trail, const struct stat *status)
{
    for (; trail; trail = trail->outer)
        if (trail->status.st_dev == status->st_dev && trail->status.st_ino == status->st_ino)
            return true;
    return false;
}

static bool add_folder(const Search *search, const char *folder, const char *relative,
                       const Trail *trail)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, alphasort);
    if (count < 0)
        return FAIL_INPUT(search->error, "%s: cannot list it: %s", folder, strerror(errno));
    bool succeeded = true;
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name, *path = join(search->arena, folder, name);
        Trail inner = {.outer = trail};
        if (stat(path, &inner.status) == 0 && S_ISDIR(inner.status.st_mode))
            succeeded = succeeded &&
                        (is_on_trail(trail, &inner.status) ||
                         add_folder(search, path, join(search->arena, relative, name), &inner));
        else if (name[length_without_json(name)])
            add_file(search, path, join(search->arena, relative, name));
        free(entries[index]);
    }
    free((void *)entries);
    return succeeded;
}

/* A single file's path from ./scenarios if it lies there, and otherwise its name. */
static const char *relative_path(Arena *arena, const char *path)
{
    char home[PATH_MAX], folder[PATH_MAX];
    const char *name = basename(arena_text(arena, path));
    if (!realpath("scenarios", home) || !realpath(dirname(arena_text(arena, path)), folder))
        return name;
    size_t length = strlen(home);
    return strncmp(folder, home, length) == 0 && folder[length] == '/'
               ? join(arena, folder + length + 1, name)
               : name;
}

static bool add_operand(const Search *search, const char *path)
{
    Trail trail = {0};
    bool is_input = text_is_dash(path);
    if (is_input && search->golden_folder)
        return FAIL_INPUT(search->error, "standard input has no name to find a golden file by; "
                                         "give --golden a file or a folder");
    if (is_input || stat(path, &trail.status) != 0 || !S_ISDIR(trail.status.st_mode)) {
        add_file(search, path, relative_path(search->arena, path));
        return true;
    }
    int before = search->suite->count;
    return add_folder(search, path, "", &trail) &&
           (search->suite->count > before ||
            FAIL_INPUT(search->error, "%s: there is no .json file in this folder", path));
}

static bool is_same_path(const char *a, const char *b)
{
    char first[PATH_MAX], second[PATH_MAX];
    return realpath(a, first) && realpath(b, second) && strcmp(first, second) == 0;
}

/* Otherwise --update would let one scenario's rows replace another's. */
static bool refuse_shared_golden_files(const Search *search)
{
    Names goldens = {.arena = search->arena};
    const char **owners = ARENA_NEW(search->arena, const char *, search->suite->count);
    FOR_EACH (entry, *search->suite) {
        const char **owner = &owners[names_index(&goldens, entry->golden)];
        if (*owner && !is_same_path(*owner, entry->path))
            return FAIL_INPUT(search->error,
                              "%s and %s would share the golden file %s; rename one, or give the "
                              "folder that holds both",
                              *owner, entry->path, entry->golden);
        *owner = entry->path;
    }
    return true;
}

bool suite_gather(const Arguments *arguments, const char *golden_folder, Suite *suite, Error *error)
{
    Search search = {arguments->arena, golden_folder, suite, error};
    *suite = (Suite){0};
    for (int index = 0; index < arguments->operand_count; index++)
        if (!add_operand(&search, arguments->operands[index]))
            return false;
    return !golden_folder || refuse_shared_golden_files(&search);
}
