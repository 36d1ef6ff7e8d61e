#include "cli/output.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/text.h"
#include "cli/temporary.h"
#include "scenario/survey.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_SIZE = 64 << 10, MOST_LINKS = 40, CLOSED = -1 };

struct Output {
    Arena arena;
    const char *name; /* For messages. */
    bool exists;
    struct stat status;   /* Of the file that exists. */
    const char *target;   /* The absolute path to replace, or NULL when writing in place. */
    Temporary *temporary; /* Until it is committed. */
    int descriptor;
    char *buffer;
    size_t buffered;
    Output *older;
};

static Output *open_outputs;

static bool fail_to_write(const Output *output, Error *error)
{
    return FAIL_INPUT(error, "cannot write to %s: %s", output->name, strerror(errno));
}

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The open descriptor that `path` stands for, or CLOSED. If the shell pointed it at a file,
 * opening or replacing that file would lose the shell's position in it. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    if (text_is_dash(path) || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    if (strcmp(path, "/dev/stderr") == 0)
        return STDERR_FILENO;
    for (int index = 0; index < COUNT_OF(folders); index++) {
        size_t length = strlen(folders[index]);
        if (!text_starts_with(path, folders[index]))
            continue;
        char *end;
        long number = strtol(path + length, &end, 10);
        if (end > path + length && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return CLOSED;
}

/* Follows symbolic links one by one, because the file at their end need not exist yet. */
static const char *follow_links(Arena *arena, const char *path)
{
    for (int links = 0; links < MOST_LINKS && descriptor_named(path) == CLOSED; links++) {
        char link[PATH_MAX];
        int length = (int)readlink(path, link, sizeof link);
        if (length <= 0)
            break;
        path = link[0] == '/'
                   ? arena_format(arena, "%.*s", length, link)
                   : arena_format(arena, "%s/%.*s", dirname(arena_text(arena, path)), length, link);
    }
    return path;
}

static bool refuse_inputs(const Output *output, const char *const *inputs, int count, Error *error)
{
    for (int index = 0; index < count && output->exists; index++) {
        struct stat input;
        int failed =
            text_is_dash(inputs[index]) ? fstat(STDIN_FILENO, &input) : stat(inputs[index], &input);
        if (!failed && S_ISREG(input.st_mode) && is_same_file(&input, &output->status))
            return FAIL_INPUT(error, "%s is also an input; write to another file", output->name);
    }
    return true;
}

static bool open_replacement(Output *output, const char *path)
{
    Arena *arena = &output->arena;
    char folder[PATH_MAX];
    if (path[strlen(path) - 1] == '/') {
        errno = EISDIR;
        return false;
    }
    /* Renaming would get round a file's write protection. */
    if ((output->exists && access(path, W_OK) != 0) ||
        !realpath(dirname(arena_text(arena, path)), folder))
        return false;
    output->target = arena_format(arena, "%s/%s", folder, basename(arena_text(arena, path)));
    output->temporary = temporary_create(output->target, &output->descriptor);
    /* Some file systems have no permissions to keep, so failing to is no error. */
    if (output->temporary && output->exists)
        fchmod(output->descriptor, output->status.st_mode & 0777);
    return output->temporary != NULL;
}

/* A number that the caller left closed may now be one of trajsim's own outputs. Those are
 * close-on-exec, as no inherited descriptor can be. */
static int duplicate_inherited(int descriptor)
{
    if (fcntl(descriptor, F_GETFD) == 0)
        return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    errno = EBADF;
    return CLOSED;
}

static bool open_destination(Output *output, const char *path, const char *const *inputs,
                             int input_count, Error *error)
{
    path = follow_links(&output->arena, path);
    int given = descriptor_named(path);
    output->exists =
        (given == CLOSED ? stat(path, &output->status) : fstat(given, &output->status)) == 0;
    if (!output->exists && (errno != ENOENT || !*path))
        return fail_to_write(output, error);
    if (!refuse_inputs(output, inputs, input_count, error))
        return false;
    if (given == CLOSED && survey_is_scenario(path))
        return FAIL_INPUT(error, "%s looks like a scenario; write to another file", output->name);
    if (given != CLOSED)
        output->descriptor = duplicate_inherited(given);
    else if (output->exists && !S_ISREG(output->status.st_mode))
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    else if (!open_replacement(output, path))
        return fail_to_write(output, error);
    return output->descriptor >= 0 || fail_to_write(output, error);
}

static bool refuse_sharing(const Output *output, Error *error)
{
    for (const Output *other = output->older; other; other = other->older) {
        bool same_target =
            output->target && other->target && strcmp(output->target, other->target) == 0;
        bool same_file = output->exists && other->exists && !S_ISCHR(output->status.st_mode) &&
                         is_same_file(&output->status, &other->status);
        if (same_target || same_file)
            return FAIL_INPUT(error, "two outputs would go to %s; give each its own file",
                              output->name);
    }
    return true;
}

bool output_hold_standard_streams(Error *error)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        /* Open in the wrong direction, it fails as the closed one would. */
        if (fcntl(stream, F_GETFD) < 0 &&
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
            return FAIL_INPUT(error, "cannot open /dev/null: %s", strerror(errno));
    return true;
}

bool output_is_standard(const char *path)
{
    return !path || text_is_dash(path);
}

Output *output_open(const char *path, const char *const *inputs, int input_count, Error *error)
{
    path = path ? path : "-";
    Output *output = memory_allocate(1, sizeof *output);
    output->name = text_is_dash(path) ? "standard output" : arena_text(&output->arena, path);
    output->descriptor = CLOSED;
    output->buffer = memory_resize(NULL, BUFFER_SIZE, 1);
    output->older = open_outputs;
    open_outputs = output;
    if (open_destination(output, path, inputs, input_count, error) && refuse_sharing(output, error))
        return output;
    output_close(output);
    return NULL;
}

const char *output_old_file(const Output *output)
{
    return output->exists ? output->target : NULL;
}

static bool write_all(Output *output, const char *bytes, size_t size, Error *error)
{
    while (size > 0) {
        ssize_t written = write(output->descriptor, bytes, size);
        if (written >= 0) {
            bytes += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            /* Some parents, Node.js for one, hand over a pipe that does not block. */
            poll(&(struct pollfd){.fd = output->descriptor, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return fail_to_write(output, error);
        }
    }
    return true;
}

bool output_write(Output *output, const void *bytes, size_t size, Error *error)
{
    bool is_large = size >= BUFFER_SIZE / 2;
    if ((is_large || size > BUFFER_SIZE - output->buffered) && !output_flush(output, error))
        return false;
    if (is_large)
        return write_all(output, bytes, size, error);
    if (size)
        memcpy(output->buffer + output->buffered, bytes, size);
    output->buffered += size;
    return true;
}

bool output_flush(Output *output, Error *error)
{
    size_t size = output->buffered;
    output->buffered = 0;
    return write_all(output, output->buffer, size, error);
}

bool output_commit(Output *output, Error *error)
{
    if (!output_flush(output, error))
        return false;
    /* A network file system may report a full disk only now. */
    int failed = close(output->descriptor);
    output->descriptor = CLOSED;
    if (failed || (output->temporary && !temporary_keep(output->temporary, output->target)))
        return fail_to_write(output, error);
    output->temporary = NULL;
    return true;
}

void output_close(Output *output)
{
    if (!output)
        return;
    Output **link = &open_outputs;
    while (*link != output)
        link = &(*link)->older;
    *link = output->older;
    if (output->descriptor != CLOSED)
        close(output->descriptor);
    if (output->temporary)
        temporary_remove(output->temporary);
    arena_free(&output->arena);
    free(output->buffer);
    free(output);
}

bool output_save(const char *path, const char *const *inputs, int input_count, const Buffer *bytes,
                 Error *error)
{
    Output *output = output_open(path, inputs, input_count, error);
    bool is_saved = output && output_write(output, bytes->bytes, bytes->size, error) &&
                    output_commit(output, error);
    output_close(output);
    return is_saved;
}
