#include "child.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE_MS 120000

void child_start(Child *child, const char *format, ...)
{
    char command[1000] = "exec ";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command + strlen(command), sizeof command - strlen(command), format, arguments);
    va_end(arguments);

    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    *child = (Child){.id = fork(), .pipe = ends[0]};
    assert_true(child->id >= 0);
    if (child->id == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execl("/bin/sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    close(ends[1]);
}

/* Returns false at the end. */
static bool read_more(Child *child)
{
    if (poll(&(struct pollfd){.fd = child->pipe, .events = POLLIN}, 1, PATIENCE_MS) != 1)
        fail_msg("the program hangs after: %s", child->text);
    ssize_t count = read(child->pipe, child->text + child->length, sizeof child->text - child->length - 1);
    child->length += count > 0 ? (size_t)count : 0;
    return count > 0;
}

void child_await(Child *child, const char *text)
{
    while (!strstr(child->text, text) && read_more(child))
        continue;
    assert_contains(child->text, text);
}

int child_await_port(Child *child)
{
    child_await(child, "\n");
    assert_contains(child->text, "READY");
    return (int)child_number(child, "UDP port ");
}

void child_finish(Child *child, int exit_code)
{
    while (read_more(child))
        continue;
    close(child->pipe);
    int status = 0;
    assert_int_equal(waitpid(child->id, &status, 0), child->id);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != exit_code)
        fail_msg("expected exit code %d, but the status is %#x: %s", exit_code, status, child->text);
}

void child_stop(Child *child, int exit_code)
{
    assert_int_equal(kill(child->id, SIGTERM), 0);
    child_finish(child, exit_code);
}

uint64_t child_number(const Child *child, const char *text)
{
    assert_contains(child->text, text);
    return strtoull(strstr(child->text, text) + strlen(text), NULL, 10);
}
