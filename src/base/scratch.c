#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for O_TMPFILE. */
#include "base/scratch.h"

#include "base/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int scratch_create_nameless(const char *folder, mode_t mode)
{
#ifdef O_TMPFILE
    return open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
#else
    (void)folder;
    (void)mode;
    return -1;
#endif
}

FILE *scratch_open(Error *error)
{
    const char *chosen = getenv("TMPDIR"), *folder = chosen && *chosen ? chosen : "/tmp";
    Arena arena = {0};
    char *path = arena_format(&arena, "%s/trajsim-XXXXXX", folder);
    int descriptor = scratch_create_nameless(folder, 0600);
    if (descriptor < 0 && (descriptor = mkstemp(path)) >= 0)
        unlink(path);
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file)
        error_set(error, ERROR_INPUT,
                  "cannot create a temporary file in %s: %s; set TMPDIR to another folder", folder,
                  strerror(errno));
    if (!file && descriptor >= 0)
        close(descriptor);
    arena_free(&arena);
    return file;
}
