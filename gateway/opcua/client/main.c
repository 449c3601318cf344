// scits-opcua speaks OPC UA for the gateway, for the length of one connection. It decides nothing: it turns the
// commands on its standard input into service calls, and their responses into replies on its standard output.
#include "connection.h"
#include "inbox.h"
#include "services.h"
#include "session.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { IDLE_MILLISECONDS = 1000, PIPE_SIZE = 1024 * 1024 };

static UA_Client *client;

__attribute__((format(printf, 4, 0))) static void trace(void *enabled, UA_LogLevel level, UA_LogCategory category,
                                                        const char *format, va_list arguments)
{
    (void)category;
    if (enabled && level >= UA_LOGLEVEL_INFO) {
        vfprintf(stderr, format, arguments);
        fputc('\n', stderr);
    }
}

static UA_EventLoop *start_loop(const UA_Logger *logger)
{
    UA_EventLoop *loop = UA_EventLoop_new_POSIX(logger);
    UA_ConnectionManager *tcp = UA_ConnectionManager_new_POSIX_TCP(UA_STRING("tcp"));
    if (!loop || !tcp || loop->registerEventSource(loop, &tcp->eventSource) != UA_STATUSCODE_GOOD) {
        die("out of memory");
    }
    inbox_open(loop);
    if (loop->start(loop) != UA_STATUSCODE_GOOD) {
        die("could not start the event loop");
    }
    return loop;
}

static void stop_loop(UA_EventLoop *loop)
{
    loop->stop(loop);
    while (loop->state != UA_EVENTLOOPSTATE_STOPPED) {
        loop->run(loop, 0);
    }
    loop->free(loop);
}

// This also closes the session, with its subscriptions.
static void close_client(void)
{
    if (client) {
        UA_Client_delete(client);
        client = NULL;
    }
}

static bool obey(UA_EventLoop *loop, Reader *request)
{
    uint32_t id = take_u32(request);
    Command command = (Command)take_u32(request);
    if (command == COMMAND_OPEN || command == COMMAND_CLOSE) {
        close_client();
        reply_begin(id, command == COMMAND_OPEN ? connection_open(loop, request, &client) : UA_STATUSCODE_GOOD, false);
    } else if (client && command == COMMAND_LOGIN) {
        UA_StatusCode status = session_login(client, request);
        put_session(reply_begin(id, status, false), client);
    } else {
        return client && service_call(client, id, command, request);
    }
    reply_send();
    return !request->broken;
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1 || isatty(STDIN_FILENO)) {
        fputs("scits-opcua is started by `scits gateway` and `scits browse`, and takes no arguments.\n", stderr);
        return 2;
    }
    // Ctrl-C and systemd signal the whole group. The gateway must get to finish first; it then closes our input.
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, PIPE_SIZE);

    UA_Logger logger = {.log = trace, .context = getenv("SCITS_OPCUA_TRACE")};
    UA_EventLoop *loop = start_loop(&logger);
    put_u32(reply_begin(0, UA_STATUSCODE_GOOD, false), WIRE_VERSION);
    reply_send();
    while (!inbox_finished()) {
        Request *request = inbox_take();
        if (request && !obey(loop, &(Reader){.at = request->bytes, .left = request->size})) {
            die("a request is malformed");
        }
        if (!request && loop->run(loop, IDLE_MILLISECONDS) != UA_STATUSCODE_GOOD) {
            die("the event loop failed");
        }
        free(request);
    }
    close_client();
    stop_loop(loop);
    return 0;
}
