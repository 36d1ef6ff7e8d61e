#include "cli/isolation.h"

#include "base/memory.h"
#include "cli/temporary.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { EXIT_OUT_OF_MEMORY = 100, READ_SIZE = 4096 };

static void end_for_lack_of_memory(void)
{
    temporary_remove_all();
    _Exit(EXIT_OUT_OF_MEMORY);
}

/* Work that outlived a killed command could still replace a file. */
static void end_with(pid_t parent)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGPIPE); /* Its handler tidies up, and says nothing. */
#endif
    if (getppid() != parent)
        _Exit(EXIT_FAILURE);
}

static _Noreturn void serve(IsolatedWork *work, const void *context, int descriptor)
{
    memory_on_exhaustion(end_for_lack_of_memory);
    FILE *channel = fdopen(descriptor, "wb");
    if (!channel)
        memory_exhausted();
    Buffer answer = {0};
    work(context, &answer);
    bool is_sent = fwrite(answer.bytes, 1, answer.size, channel) == answer.size;
    buffer_free(&answer);
    exit(fclose(channel) == 0 && is_sent ? EXIT_SUCCESS : EXIT_FAILURE);
}

static bool await(pid_t child, int descriptor, Buffer *answer, Error *error)
{
    for (ssize_t size; (size = read(descriptor, buffer_reserve(answer, READ_SIZE), READ_SIZE)) > 0;)
        answer->size += size;
    int status;
    if (waitpid(child, &status, 0) != child)
        return FAIL_INPUT(error, "cannot wait for its process: %s", strerror(errno));
    if (WIFSIGNALED(status))
        return FAIL_INPUT(error, "its process was ended by a signal: %s%s",
                          strsignal(WTERMSIG(status)),
                          WTERMSIG(status) == SIGKILL ? ", as happens when memory runs out" : "");
    if (WEXITSTATUS(status) == EXIT_OUT_OF_MEMORY)
        return FAIL_INPUT(error, "out of memory");
    return WEXITSTATUS(status) == EXIT_SUCCESS ||
           FAIL_INPUT(error, "its process ended with status %d", WEXITSTATUS(status));
}

bool isolation_run(IsolatedWork *work, const void *context, Buffer *answer, Error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return FAIL_INPUT(error, "cannot start a process for it: %s", strerror(errno));
    signal(SIGCHLD, SIG_DFL); /* If it were ignored, the exit status would be thrown away. */
    fflush(stdout);           /* Or both processes would write what is waiting. */
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        end_with(parent);
        close(ends[0]);
        serve(work, context, ends[1]);
    }
    close(ends[1]);
    bool succeeded = child > 0
                         ? await(child, ends[0], answer, error)
                         : FAIL_INPUT(error, "cannot start a process for it: %s", strerror(errno));
    close(ends[0]);
    return succeeded;
}
