#include "plot/canvas.h"

#include "base/scratch.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { READ_SIZE = 64 << 10 };

/* Returns 0 or an errno. */
static int start(FILE *script, const int output[2], FILE *messages, pid_t *child)
{
    /* A user's ~/.gnuplot could otherwise send the picture elsewhere. The script is named
     * as a file because gnuplot reads its standard input a byte at a time. */
    char *words[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    /* A GNUTERM that gnuplot lacks makes it skip the script's data. */
    unsetenv("GNUTERM");
    /* If whatever started trajsim ignored SIGCHLD, gnuplot's exit status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addclose(&actions, output[0]);
    posix_spawn_file_actions_adddup2(&actions, fileno(script), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(messages), STDERR_FILENO);
    int failure = posix_spawnp(child, words[0], &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* gnuplot echoes the line at fault, and puts the cause last. */
static bool fail_with_last_message(FILE *messages, Error *error)
{
    char line[256], cause[sizeof line] = "it gave no reason";
    rewind(messages);
    while (fgets(line, sizeof line, messages)) {
        line[strcspn(line, "\n")] = '\0';
        const char *text = line + strspn(line, " \t");
        if (*text)
            snprintf(cause, sizeof cause, "%s", text);
    }
    return FAIL_INPUT(error, "gnuplot failed: %s", cause);
}

static bool run(FILE *script, FILE *messages, Buffer *output, Error *error)
{
    int ends[2], status;
    pid_t child;
    if (pipe(ends) != 0)
        return FAIL_INPUT(error, "cannot start gnuplot: %s", strerror(errno));
    int failure = start(script, ends, messages, &child);
    close(ends[1]);
    for (ssize_t size; (size = read(ends[0], buffer_reserve(output, READ_SIZE), READ_SIZE)) > 0;)
        output->size += size;
    close(ends[0]);
    if (failure == ENOENT)
        return FAIL_INPUT(error, "plot needs gnuplot, which is not on the PATH; install it, on "
                                 "Debian or Ubuntu with `apt install gnuplot-nox`");
    if (failure)
        return FAIL_INPUT(error, "cannot start gnuplot: %s", strerror(failure));
    return (waitpid(child, &status, 0) == child && status == 0 && output->size > 0) ||
           fail_with_last_message(messages, error);
}

bool gnuplot_run(FILE *script, Buffer *output, Error *error)
{
    if (fflush(script) != 0 || ferror(script))
        return FAIL_INPUT(error, "cannot write a temporary file: %s", strerror(errno));
    rewind(script);
    FILE *messages = scratch_open(error);
    if (!messages)
        return false;
    bool has_run = run(script, messages, output, error);
    fclose(messages);
    return has_run;
}
