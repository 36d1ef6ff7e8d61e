#include "cli/temporary.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct Temporary {
    atomic_bool exists;
    char path[PATH_MAX + 64];
};

/* Static, so that a handler on any thread can read them at any moment. */
static Temporary temporaries[8];

static int create_unique(Temporary *temporary, const char *target)
{
    int folder_length = (int)(strrchr(target, '/') - target);
    /* Unlike mkstemp(), this gives the permissions of an ordinary new file. */
    for (int attempt = 0;; attempt++) {
        snprintf(temporary->path, sizeof temporary->path, "%.*s/.trajsim-%ld-%d", folder_length,
                 target, (long)getpid(), attempt);
        int descriptor = open(temporary->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

Temporary *temporary_create(const char *target, int *descriptor)
{
    for (int index = 0; index < COUNT_OF(temporaries); index++) {
        Temporary *temporary = &temporaries[index];
        if (temporary->exists)
            continue;
        sigset_t all, before;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &before);
        *descriptor = create_unique(temporary, target);
        temporary->exists = *descriptor >= 0;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        return temporary->exists ? temporary : NULL;
    }
    errno = EMFILE;
    return NULL;
}

bool temporary_keep(Temporary *temporary, const char *target)
{
    if (rename(temporary->path, target) != 0)
        return false;
    temporary->exists = false;
    return true;
}

void temporary_remove(Temporary *temporary)
{
    unlink(temporary->path);
    temporary->exists = false;
}

void temporary_remove_all(void)
{
    for (int index = 0; index < COUNT_OF(temporaries); index++)
        if (temporaries[index].exists)
            temporary_remove(&temporaries[index]);
}

static void end_by_signal(int number)
{
    static const char message[] = "trajsim: interrupted; no unfinished file was kept\n";
    temporary_remove_all();
    if (number != SIGPIPE)
        (void)!write(STDERR_FILENO, message, sizeof message - 1);
    /* Dying of the signal itself is what makes a shell stop its loop too. */
    signal(number, SIG_DFL);
    raise(number);
}

void temporary_handle_signals(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGPIPE};
    struct sigaction action = {.sa_handler = end_by_signal}, inherited;
    sigfillset(&action.sa_mask);
    for (int index = 0; index < COUNT_OF(endings); index++) {
        sigaction(endings[index], NULL, &inherited);
        /* nohup and background jobs ignore signals on purpose. */
        if (inherited.sa_handler != SIG_IGN || endings[index] == SIGPIPE)
            sigaction(endings[index], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}
