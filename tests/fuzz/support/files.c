#include "fuzz/support/files.h"

#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static Arena arena;
static char *folder;
static const char *table, *motor, *missing;

static void remove_folder(void)
{
    unlink(table);
    unlink(motor);
    rmdir(folder);
}

static void make_folder(void)
{
    if (folder)
        return;
    const char *chosen = getenv("TMPDIR");
    folder = arena_format(&arena, "%s/trajsim-fuzz-XXXXXX", chosen && *chosen ? chosen : "/tmp");
    if (!mkdtemp(folder))
        abort();
    table = arena_format(&arena, "%s/input.csv", folder);
    motor = arena_format(&arena, "%s/input.eng", folder);
    missing = arena_format(&arena, "%s/missing", folder);
    atexit(remove_folder);
}

const char *files_write(const char *bytes, size_t size, bool is_motor)
{
    make_folder();
    const char *path = is_motor ? motor : table;
    unlink(path); /* To truncate it would wait for the disk. */
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        abort();
    return path;
}

const char *files_missing(void)
{
    make_folder();
    return missing;
}
