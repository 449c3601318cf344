#include "control.h"

#include <err.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "listener.h"

#define READS_PER_TURN 16
#define READ_SIZE 4096
#define FAREWELL_MS 500

bool control_listen(Control *control, const char *host, int port, Problem *problem)
{
    Problem cause;
    control->listener = bind_tcp(host, port, &cause);
    if (control->listener < 0)
        return refuse(problem, "%s; choose another --id, --control-port or --control-host", cause.text);
    return listen(control->listener, 4) == 0 || refuse(problem, "cannot listen on port %d: %s", port, strerror(errno));
}

static void drop_client(Control *control)
{
    if (control->client >= 0)
        close(control->client);
    *control = (Control){.listener = control->listener, .client = -1};
}

/* One client at a time. Keep-alives free the place of one whose machine has vanished, within half a minute. */
static bool accept_client(Control *control)
{
    int client = accept4(control->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (client < 0)
        return false;
    if (control->client >= 0 && !control->client_is_silent) {
        close(client);
        return false;
    }
    drop_client(control);
    control->client = client;
    setsockopt(client, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(client, SOL_SOCKET, SO_KEEPALIVE, &(int){1}, sizeof(int));
    setsockopt(client, IPPROTO_TCP, TCP_KEEPIDLE, &(int){10}, sizeof(int));
    setsockopt(client, IPPROTO_TCP, TCP_KEEPINTVL, &(int){2}, sizeof(int));
    control_send(control, "STARTED\n");
    return true;
}

void control_send(Control *control, const char *text)
{
    size_t size = strlen(text);
    if (control->client >= 0 && send(control->client, text, size, MSG_NOSIGNAL) != (ssize_t)size)
        drop_client(control); /* it is gone, or has stopped reading */
}

bool control_await_client(Control *control, int stop)
{
    struct pollfd watched[] = {{.fd = stop, .events = POLLIN}, {.fd = control->listener, .events = POLLIN}};
    do {
        if (poll(watched, COUNT(watched), -1) > 0 && watched[0].revents)
            return false;
    } while (!accept_client(control));
    return true;
}

/* Returns true on a CLOSE. The commands came together, so one snapshot serves all that ask for one. */
static bool obey(Control *control, const Command *commands, size_t count, Snapshots *snapshots)
{
    char snapshot_answer[sizeof(Problem) + 16] = "";
    for (const Command *command = commands; command < commands + count; command++) {
        if (*command == COMMAND_CLOSE)
            return true;
        if (*command == COMMAND_SNAPSHOT && !snapshot_answer[0]) {
            Problem outcome;
            bool saved = snapshots_take(snapshots, &outcome);
            snprintf(snapshot_answer, sizeof snapshot_answer, "%s %s\n", saved ? "SAVED" : "FAILED", outcome.text);
        }
        control_send(control, *command == COMMAND_QUERY      ? "READY\n"
                              : *command == COMMAND_SNAPSHOT ? snapshot_answer
                                                             : "UNKNOWN command; send QUERY, SNAPSHOT or CLOSE\n");
    }
    return false;
}

/* Returns true on a CLOSE. */
static bool answer(Control *control, Snapshots *snapshots)
{
    for (int turn = 0; turn < READS_PER_TURN && control->client >= 0; turn++) {
        char bytes[READ_SIZE];
        ssize_t size = recv(control->client, bytes, sizeof bytes, 0);
        if (size < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (size <= 0) {
            warnx("the control client has hung up; the run goes on until a new one sends CLOSE, or SIGTERM");
            control->client_is_silent = true;
            break;
        }
        Command commands[READ_SIZE + 1];
        size_t count = commands_parse(&control->parser, bytes, (size_t)size, commands);
        if (obey(control, commands, count, snapshots))
            return true;
    }
    return false;
}

static void snapshot_on_signal(int signals, Snapshots *snapshots)
{
    struct signalfd_siginfo signal;
    Problem outcome;
    if (read(signals, &signal, sizeof signal) > 0)
        warnx("%s %s", snapshots_take(snapshots, &outcome) ? "SAVED" : "FAILED", outcome.text);
}

void control_serve(Control *control, Signals signals, Snapshots *snapshots)
{
    control_send(control, "READY\n");
    for (;;) {
        enum { STOP, ALARM, SNAPSHOT, CLIENT, LISTENER };
        struct pollfd watched[] = {[STOP] = {.fd = signals.stop, .events = POLLIN},
                                   [ALARM] = {.fd = signals.alarm, .events = POLLIN},
                                   [SNAPSHOT] = {.fd = signals.snapshot, .events = POLLIN},
                                   [CLIENT] = {.fd = control->client_is_silent ? -1 : control->client, .events = POLLIN},
                                   [LISTENER] = {.fd = control->listener, .events = POLLIN}};
        if (poll(watched, COUNT(watched), -1) <= 0)
            continue;
        if (watched[STOP].revents || watched[ALARM].revents || (watched[CLIENT].revents && answer(control, snapshots)))
            return;
        if (watched[SNAPSHOT].revents)
            snapshot_on_signal(signals.snapshot, snapshots);
        if (watched[LISTENER].revents && accept_client(control))
            control_send(control, "READY\n");
    }
}

/* Closing a socket that has unread bytes resets the connection, which can cost the client the report. */
static void await_hangup(int client)
{
    shutdown(client, SHUT_WR);
    char ignored[4096];
    for (int64_t end = monotonic_ns() + FAREWELL_MS * NS_PER_MS; monotonic_ns() < end;)
        if (poll(&(struct pollfd){.fd = client, .events = POLLIN}, 1, FAREWELL_MS) <= 0 ||
            recv(client, ignored, sizeof ignored, 0) <= 0)
            return;
}

void control_close(Control *control, const char *states, const char *report)
{
    if (control->listener >= 0)
        close(control->listener);
    control->listener = -1;
    control_send(control, states);
    control_send(control, report);
    if (control->client >= 0)
        await_hangup(control->client);
    drop_client(control);
}
