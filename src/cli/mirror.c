#include "cli/mirror.h"

#include "base/memory.h"
#include "base/order.h"
#include "base/text.h"
#include "cli/folder.h"
#include "scenario/source.h"
#include "scenario/survey.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

/* A folder that might be the root. */
typedef struct Root {
    const char *path;
    bool *has_scenario; /* For each golden file. */
    int score;          /* For how many of them. */
} Root;

/* One way to read a path: as `place` under `root`. */
typedef struct {
    const Root *root;
    const char *place;
    int rank; /* Among equal scores, the lowest wins. */
} Reading;

typedef LIST(Reading) Readings;

Mirror mirror_open(Arena *arena, const char *folder)
{
    Mirror mirror = {.arena = arena, .folder = folder, .root_paths = {.arena = arena}};
    if (folder_exists(folder))
        folder_list(arena, folder, ".csv", &mirror.files, &mirror.unlisted);
    return mirror;
}

const char *mirror_golden_name(const Mirror *mirror, const char *place)
{
    return arena_format(mirror->arena, "%.*s.csv", (int)(source_json_ending(place) - place), place);
}

bool mirror_is_under(const char *file, const char *place)
{
    return !*place || (text_starts_with(file, place) && file[strlen(place)] == '/');
}

static bool has_scenario_for(const char *root, const char *golden)
{
    static const char *const endings[] = {".json", ".JSON", ""};
    Arena arena = {0};
    const char *stem = text_between(&arena, golden, strrchr(golden, '.'));
    bool is_found = false;
    for (int index = 0; index < COUNT_OF(endings) && !is_found; index++)
        is_found = survey_is_scenario(arena_format(&arena, "%s/%s%s", root, stem, endings[index]));
    arena_free(&arena);
    return is_found;
}

static const Root *root_at(Mirror *mirror, const char *folder)
{
    const char *path = folder_resolve(mirror->arena, folder);
    int index = names_index(&mirror->root_paths, path);
    if (index < mirror->roots.count)
        return mirror->roots.items[index];
    Root *root = ARENA_NEW(mirror->arena, Root, 1);
    *root = (Root){path, .has_scenario = ARENA_NEW(mirror->arena, bool, mirror->files.count)};
    for (int file = 0; file < mirror->files.count; file++) {
        root->has_scenario[file] = has_scenario_for(path, mirror->files.items[file]);
        root->score += root->has_scenario[file];
    }
    LIST_PUSH(mirror->arena, mirror->roots, root);
    return root;
}

/* Moves the last name of `folder` to the front of `place`. A link keeps the name that was typed,
 * as it does when the folder above it is checked. Returns false at the top. */
static bool climb(Arena *arena, const char **folder, const char **place)
{
    const char *name = basename(arena_text(arena, *folder));
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
        *folder = folder_resolve(arena, *folder);
        name = basename(arena_text(arena, *folder));
    }
    if (strcmp(name, "/") == 0 || strcmp(name, ".") == 0)
        return false;
    *folder = dirname(arena_text(arena, *folder));
    *place = folder_join(arena, name, *place);
    return true;
}

static int compare_readings(const void *a, const void *b)
{
    const Reading *first = a, *second = b;
    return first->root->score != second->root->score
               ? ORDER_OF(second->root->score, first->root->score)
               : ORDER_OF(first->rank, second->rank);
}

/* One for each folder that holds `path`, with the root that explains most golden files first.
 * Among equals that is the nearest, or for a single file, ./scenarios. */
static Readings read_path(Mirror *mirror, const char *path, bool is_folder)
{
    Arena *arena = mirror->arena;
    const char *home = folder_resolve(arena, "scenarios");
    const char *folder = is_folder ? path : dirname(arena_text(arena, path));
    const char *place = is_folder ? "" : basename(arena_text(arena, path));
    Readings readings = {0};
    do {
        const Root *root = root_at(mirror, folder);
        int rank = !is_folder && strcmp(root->path, home) == 0 ? -1 : readings.count;
        LIST_PUSH(arena, readings, (Reading){root, place, rank});
    } while (climb(arena, &folder, &place));
    qsort(readings.items, readings.count, sizeof *readings.items, compare_readings);
    return readings;
}

/* The index of a golden file that this reading gives to the path, and that no better reading gives
 * to another scenario; or -1. */
static int find_own_file(const Mirror *mirror, Readings readings, const Reading *reading,
                         bool is_folder)
{
    const char *name = mirror_golden_name(mirror, reading->place);
    for (int file = 0; file < mirror->files.count; file++) {
        const char *golden = mirror->files.items[file];
        bool is_own = reading->root->has_scenario[file] &&
                      (is_folder ? mirror_is_under(golden, reading->place) : !strcmp(golden, name));
        for (const Reading *better = readings.items; is_own && better < reading; better++)
            is_own = !better->root->has_scenario[file];
        if (is_own)
            return file;
    }
    return -1;
}

/* The folder that holds the golden folder is a whole project, in which a stray copy of a scenario
 * is no rival. */
static bool refuse_rivals(const Mirror *mirror, Readings readings, const Reading *chosen, int file,
                          Error *error)
{
    const char *golden_folder = folder_resolve(mirror->arena, mirror->folder);
    FOR_EACH (rival, readings) {
        const Root *root = rival->root;
        if (root != chosen->root && root->score == chosen->root->score &&
            root->has_scenario[file] && !mirror_is_under(golden_folder, root->path))
            return FAIL_INPUT(error,
                              "%s could be the golden file of a scenario in %s, or of one in %s; "
                              "give --update the folder that it belongs to",
                              folder_join(mirror->arena, mirror->folder, mirror->files.items[file]),
                              chosen->root->path, root->path);
    }
    return true;
}

const char *mirror_place(Mirror *mirror, const char *path, bool updates, Error *error)
{
    bool is_folder = folder_exists(path);
    Readings readings = read_path(mirror, path, is_folder);
    FOR_EACH (reading, readings) {
        int file = find_own_file(mirror, readings, reading, is_folder);
        if (file < 0)
            continue;
        bool is_sure =
            is_folder || !updates || refuse_rivals(mirror, readings, reading, file, error);
        return is_sure ? reading->place : NULL;
    }
    /* It has no golden file yet, and will get one among the others. */
    return readings.items->place;
}
