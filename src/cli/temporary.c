#include "cli/temporary.h"

#include "base/memory.h"
#include "base/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct Temporary {
    bool is_taken;
    int nameless;        /* Its own descriptor of a file that has no name yet, or -1. */
    _Atomic pid_t namer; /* The process that put the file at `path`, or 0. */
    char path[PATH_MAX + 64];
};

/* Static, so that a handler on any thread can read them at any moment. */
static Temporary temporaries[8];

/* The one that the user started, and not one that it forked. */
static pid_t first_process;

typedef struct {
    char text[32];
} ProcPath;

/* Without privileges, this is the only way to give a nameless file a name. */
static ProcPath proc_path(int descriptor)
{
    ProcPath path;
    snprintf(path.text, sizeof path.text, "/proc/self/fd/%d", descriptor);
    return path;
}

static int create_nameless(const char *target)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", target);
    int descriptor = scratch_create_nameless(dirname(folder), 0666);
    if (descriptor < 0 || access(proc_path(descriptor).text, F_OK) == 0)
        return descriptor;
    close(descriptor);
    return -1;
}

/* Returns a descriptor of the file that is now at `path`: the nameless one, or else a new one. */
static int occupy_path(const Temporary *temporary)
{
    /* Unlike mkstemp(), this gives the permissions of an ordinary new file. */
    if (temporary->nameless < 0)
        return open(temporary->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int failed = linkat(AT_FDCWD, proc_path(temporary->nameless).text, AT_FDCWD, temporary->path,
                        AT_SYMLINK_FOLLOW);
    return failed ? -1 : temporary->nameless;
}

/* The same, under an unused name beside `target`. No signal comes before the name is noted. */
static int take_name(Temporary *temporary, const char *target)
{
    int folder_length = (int)(strrchr(target, '/') - target), attempt = 0, descriptor;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    do {
        snprintf(temporary->path, sizeof temporary->path, "%.*s/.trajsim-%ld-%d", folder_length,
                 target, (long)getpid(), attempt++);
        descriptor = occupy_path(temporary);
    } while (descriptor < 0 && errno == EEXIST);
    temporary->namer = descriptor >= 0 ? getpid() : 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return descriptor;
}

static void release(Temporary *temporary)
{
    if (temporary->nameless >= 0)
        close(temporary->nameless);
    temporary->namer = 0;
    temporary->is_taken = false;
}

Temporary *temporary_create(const char *target, int *descriptor)
{
    for (int index = 0; index < COUNT_OF(temporaries); index++) {
        Temporary *temporary = &temporaries[index];
        if (temporary->is_taken)
            continue;
        temporary->is_taken = true;
        temporary->nameless = create_nameless(target);
        *descriptor = temporary->nameless >= 0 ? fcntl(temporary->nameless, F_DUPFD_CLOEXEC, 0)
                                               : take_name(temporary, target);
        if (*descriptor >= 0)
            return temporary;
        release(temporary);
        return NULL;
    }
    errno = EMFILE;
    return NULL;
}

bool temporary_keep(Temporary *temporary, const char *target)
{
    /* A link cannot replace a file, so even a nameless one goes by way of a name of its own. */
    if ((!temporary->namer && take_name(temporary, target) < 0) ||
        rename(temporary->path, target) != 0)
        return false;
    release(temporary);
    return true;
}

static void remove_name(const Temporary *temporary)
{
    if (temporary->namer == getpid())
        unlink(temporary->path);
}

void temporary_remove(Temporary *temporary)
{
    remove_name(temporary);
    release(temporary);
}

void temporary_remove_all(void)
{
    for (int index = 0; index < COUNT_OF(temporaries); index++)
        remove_name(&temporaries[index]);
}

static void end_by_signal(int number)
{
    static const char message[] = "trajsim: interrupted; no unfinished file was kept\n";
    temporary_remove_all();
    if (number != SIGPIPE && getpid() == first_process)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    /* Dying of the signal itself is what makes a shell stop its loop too. */
    signal(number, SIG_DFL);
    raise(number);
}

void temporary_handle_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    struct sigaction action = {.sa_handler = end_by_signal}, inherited;
    first_process = getpid();
    sigfillset(&action.sa_mask);
    for (int index = 0; index < COUNT_OF(endings); index++) {
        sigaction(endings[index], NULL, &inherited);
        /* nohup and background jobs ignore signals on purpose. */
        if (inherited.sa_handler != SIG_IGN || endings[index] == SIGPIPE)
            sigaction(endings[index], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}
