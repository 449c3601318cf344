/* The baseline for the builder's bandwidth: two nodes send each other messages of 128 KiB, and never look at them.
 * It takes scits-builder's --config, --node, --provider and --duration, and prints the Gbit/s of both directions together.
 * Like ib_write_bw, it polls without sleeping. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "fabric.h"
#include "message.h"
#include "options.h"

#define MESSAGE_SIZE (128 * 1024)

static Options options;
static Fabric *fabric;
static bool connected;
static uint64_t bytes;

static int on_called(void *context, const void *greeting, size_t size, uint8_t *refusal)
{
    return 1;
}

static void on_connected(void *context, unsigned link)
{
    connected = true;
}

static void on_lost(void *context, unsigned link, const char *cause, uint8_t refusal)
{
    connected = false;
}

static void on_received(void *context, Buffer *buffer)
{
    bytes += buffer->size;
    fabric_recycle(fabric, buffer);
}

static void join(void)
{
    for (int64_t end = monotonic_ns() + (int64_t)(options.join_timeout * NS_PER_SECOND); !connected; usleep(1000)) {
        if (monotonic_ns() > end)
            die(EXIT_FAILED, "the other node did not start");
        if (options.self == 1 && !fabric_is_open(fabric, 0))
            fabric_call(fabric, 0, NULL, 0);
        fabric_wait(fabric, 0, -1);
    }
}

int main(int argc, char **argv)
{
    Problem problem;
    const Config *config = &options.config;
    if (!options_parse(&options, argc, argv, &problem) ||
        !arguments_check(&(Rule){config->schedule.nodes != 2 || options.duration == 0, "it needs two nodes and --duration"}, 1,
                         &problem))
        die(EXIT_BAD_INPUT, "%s", problem.text);
    fabric = fabric_open(&(FabricSetup){options.provider,
                                        config->endpoints,
                                        2,
                                        options.self,
                                        MESSAGE_SIZE,
                                        config->credits,
                                        config->credits + SPARE_RECEIVES,
                                        {NULL, on_called, on_connected, on_lost, on_received}},
                         &problem);
    if (!fabric)
        die(EXIT_FAILED, "%s", problem.text);
    Buffer *sends = fabric_take_buffers(fabric, config->credits);
    for (unsigned i = 0; i < config->credits; i++) {
        memset(sends[i].data, 1, MESSAGE_SIZE);
        sends[i].size = MESSAGE_SIZE;
    }
    join();

    const int64_t start = monotonic_ns(), end = start + (int64_t)(options.duration * NS_PER_SECOND);
    for (unsigned next = 0; connected && monotonic_ns() < end; fabric_poll(fabric)) {
        if (!sends[next].busy) {
            fabric_send(fabric, 1 - options.self, &sends[next]);
            bytes += MESSAGE_SIZE;
            next = (next + 1) % config->credits;
        }
    }
    printf("{\"gbit_per_second\":%.4f}\n", 8 * (double)bytes / (double)(monotonic_ns() - start));
    fabric_close(fabric);
    return 0;
}
