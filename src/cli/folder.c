#include "cli/folder.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

typedef struct {
    Arena *arena;
    const char *ending;
    TextList *files;
    Error *error;
} Search;

/* The folders that lead to the one in hand. A link back to one of them is not followed. */
typedef struct Trail {
    struct stat status;
    const struct Trail *outer;
} Trail;

const char *folder_join(Arena *arena, const char *folder, const char *name)
{
    bool needs_slash = *folder && *name && !text_ends_with(folder, "/");
    return arena_format(arena, "%s%s%s", folder, needs_slash ? "/" : "", name);
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

const char *folder_resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_text(arena, resolved) : path;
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
        const char *name = entries[index]->d_name, *dot = strrchr(name, '.');
        const char *path = folder_join(search->arena, folder, name);
        const char *inner_relative = folder_join(search->arena, relative, name);
        Trail inner = {.outer = trail};
        if (stat(path, &inner.status) == 0 && S_ISDIR(inner.status.st_mode))
            succeeded &= is_on_trail(trail, &inner.status) ||
                         add_folder(search, path, inner_relative, &inner);
        else if (dot && strcasecmp(dot, search->ending) == 0)
            LIST_PUSH(search->arena, *search->files, inner_relative);
        free(entries[index]);
    }
    free((void *)entries);
    return succeeded;
}

bool folder_list(Arena *arena, const char *folder, const char *ending, TextList *files,
                 Error *error)
{
    Trail trail = {0};
    stat(folder, &trail.status); /* If this fails, so does listing it. */
    return add_folder(&(Search){arena, ending, files, error}, folder, "", &trail);
}

bool folder_create_for(Arena *arena, const char *path, Error *error)
{
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = text_between(arena, path, slash);
        if (mkdir(folder, 0777) != 0 && errno != EEXIST)
            return FAIL_INPUT(error, "cannot create the folder %s: %s", folder, strerror(errno));
    }
    return true;
}
