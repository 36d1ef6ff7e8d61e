#include "cli/suite.h"

#include "base/text.h"
#include "cli/folder.h"
#include "cli/mirror.h"
#include "scenario/survey.h"

#include <string.h>

typedef struct {
    Arena *arena;
    Mirror *mirror; /* NULL without a golden folder. */
    bool updates;
    Suite *suite;
    TextList golden_files; /* All that lie where the folders' golden files belong. */
    Error *error;
} Search;

static void add_file(const Search *search, const char *path, const char *place)
{
    const Mirror *mirror = search->mirror;
    SuiteEntry entry = {.path = path};
    if (mirror)
        entry.golden =
            folder_join(search->arena, mirror->folder, mirror_golden_name(mirror, place));
    LIST_PUSH(search->arena, search->suite->entries, entry);
    survey_tables(path, &search->suite->tables);
}

static bool add_folder(const Search *search, const char *folder, const char *place)
{
    TextList files = {0};
    if (!folder_list(search->arena, folder, ".json", &files, search->error))
        return false;
    int before = search->suite->entries.count;
    FOR_EACH (file, files) {
        const char *path = folder_join(search->arena, folder, *file);
        if (!survey_is_schema(path))
            add_file(search, path, folder_join(search->arena, place, *file));
    }
    return search->suite->entries.count > before ||
           FAIL_INPUT(search->error, "%s: there is no .json file in this folder%s", folder,
                      files.count ? ", apart from a schema" : "");
}

static bool add_golden_files(Search *search, const char *place)
{
    const Mirror *mirror = search->mirror;
    if (*mirror->unlisted.message) {
        *search->error = mirror->unlisted;
        return false;
    }
    FOR_EACH (file, mirror->files)
        if (mirror_is_under(*file, place))
            LIST_PUSH(search->arena, search->golden_files,
                      folder_join(search->arena, mirror->folder, *file));
    return true;
}

static bool add_operand(Search *search, const char *path)
{
    Mirror *mirror = search->mirror;
    if (text_is_dash(path) && mirror)
        return FAIL_INPUT(search->error, "standard input has no name to find a golden file by; "
                                         "give --golden a file or a folder");
    const char *place = mirror ? mirror_place(mirror, path, search->updates, search->error) : "";
    if (!place)
        return false;
    if (!text_is_dash(path) && folder_exists(path))
        return add_folder(search, path, place) && (!mirror || add_golden_files(search, place));
    add_file(search, path, place);
    return true;
}

/* Otherwise --update would let one scenario's rows replace another's. */
static bool refuse_shared_golden_files(const Search *search)
{
    Arena *arena = search->arena;
    Names goldens = {.arena = arena};
    const char **owners = ARENA_NEW(arena, const char *, search->suite->entries.count);
    FOR_EACH (entry, search->suite->entries) {
        const char **owner = &owners[names_index(&goldens, entry->golden)];
        if (*owner &&
            strcmp(folder_resolve(arena, *owner), folder_resolve(arena, entry->path)) != 0)
            return FAIL_INPUT(search->error,
                              "%s and %s would share the golden file %s; rename one, or give the "
                              "folder that holds both",
                              *owner, entry->path, entry->golden);
        *owner = entry->path;
    }
    return true;
}

static void find_orphans(const Search *search)
{
    Arena *arena = search->arena;
    Suite *suite = search->suite;
    Names known = {.arena = arena};
    FOR_EACH (entry, suite->entries)
        names_index(&known, folder_resolve(arena, entry->golden));
    FOR_EACH (table, suite->tables.texts)
        names_index(&known, folder_resolve(arena, *table));
    FOR_EACH (file, search->golden_files) {
        int count = known.texts.count;
        if (names_index(&known, folder_resolve(arena, *file)) == count)
            LIST_PUSH(arena, suite->orphans, *file);
    }
}

bool suite_gather(const Arguments *arguments, const char *golden_folder, bool updates, Suite *suite,
                  Error *error)
{
    Arena *arena = arguments->arena;
    Mirror mirror = golden_folder ? mirror_open(arena, golden_folder) : (Mirror){0};
    Search search = {arena, golden_folder ? &mirror : NULL, updates, suite, .error = error};
    *suite = (Suite){.tables = {.arena = arena}};
    for (int index = 0; index < arguments->operand_count; index++)
        if (!add_operand(&search, arguments->operands[index]))
            return false;
    if (!golden_folder)
        return true;
    find_orphans(&search);
    return refuse_shared_golden_files(&search);
}
