// The program's life: it greets, survives the gateway's signals, and never outlives its input.
#include "testing.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    pid_t id;
    int input, output;
} Program;

static Program start(void)
{
    char path[PATH_MAX];
    int input[2], output[2];
    snprintf(path, sizeof path, "%s/scits-opcua", getenv("SCITS_BIN"));
    assert_int_equal(pipe2(input, O_CLOEXEC), 0);
    assert_int_equal(pipe2(output, O_CLOEXEC), 0);
    pid_t id = fork();
    if (id == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        execl(path, path, NULL);
        _exit(127);
    }
    close(input[0]);
    close(output[1]);

    uint32_t greeting[5];
    assert_int_equal(read(output[0], greeting, sizeof greeting), sizeof greeting);
    assert_int_equal(greeting[4], WIRE_VERSION);
    return (Program){id, input[1], output[0]};
}

// Closes both pipes, as the gateway's death does.
static int abandon(Program program)
{
    int status = 0;
    close(program.input);
    close(program.output);
    assert_int_equal(waitpid(program.id, &status, 0), program.id);
    return status;
}

static void send_bytes(Program program, const void *bytes, size_t size)
{
    assert_int_equal(write(program.input, bytes, size), size);
}

static void it_ignores_the_gateways_signals_and_ends_with_its_input(void **state)
{
    (void)state;
    Program program = start();
    kill(program.id, SIGINT);
    kill(program.id, SIGTERM);
    const uint32_t close_request[] = {8, 42, COMMAND_CLOSE};
    uint32_t reply[4];
    send_bytes(program, close_request, sizeof close_request);
    assert_int_equal(read(program.output, reply, sizeof reply), sizeof reply);
    assert_int_equal(reply[1], 42);
    assert_int_equal(abandon(program), 0);
}

static void it_ends_with_its_input_even_while_a_mute_server_holds_it(void **state)
{
    (void)state;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 1), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    char url[64];
    snprintf(url, sizeof url, "opc.tcp://127.0.0.1:%d", ntohs(address.sin_port));

    Writer request = {0};
    put_u32(&request, 1);
    put_u32(&request, COMMAND_OPEN);
    put_u32(&request, 3600 * 1000);
    put_string(&request, UA_STRING(url));
    put_u32(&request, UA_MESSAGESECURITYMODE_NONE);
    for (int empty_field = 0; empty_field < 10; empty_field++) {
        put_u32(&request, 0);
    }
    Program program = start();
    send_bytes(program, &(uint32_t){request.size}, sizeof(uint32_t));
    send_bytes(program, request.data, request.size);
    int connection = accept(listener, NULL, NULL);

    int status = abandon(program);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM);
    close(connection);
    close(listener);
    free(request.data);
}

static void it_refuses_a_request_that_is_too_large_unknown_or_too_early(void **state)
{
    (void)state;
    const uint32_t requests[][3] = {
        {WIRE_MAX_FRAME + 1, 1, COMMAND_CLOSE}, {8, 1, 999}, {8, 1, COMMAND_READ}, {8, 1, COMMAND_OPEN}};
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        Program program = start();
        send_bytes(program, requests[i], sizeof requests[i]);
        int status = abandon(program);
        assert_true(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_BROKEN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_ignores_the_gateways_signals_and_ends_with_its_input),
        cmocka_unit_test(it_ends_with_its_input_even_while_a_mute_server_holds_it),
        cmocka_unit_test(it_refuses_a_request_that_is_too_large_unknown_or_too_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
