/* The baseline for the builder's bandwidth: two nodes send each other messages of 128 KiB, and never look at them.
 * It prints the Gbit/s of both directions together.
 *
 *     scits-bench-stream spin|sleep --config FILE --node NAME --duration SECONDS [--provider NAME]
 */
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

static double stream(Buffer *sends, bool sleeps)
{
    const int64_t start = monotonic_ns(), end = start + (int64_t)(options.duration * NS_PER_SECOND);
    for (unsigned next = 0; connected && monotonic_ns() < end;) {
        if (!sends[next].busy) {
            fabric_send(fabric, 1 - options.self, &sends[next]);
            bytes += MESSAGE_SIZE;
            next = (next + 1) % options.config.credits;
        }
        if (!fabric_poll(fabric) && sleeps && sends[next].busy)
            fabric_wait(fabric, NS_PER_MS, -1);
    }
    return 8 * (double)bytes / (double)(monotonic_ns() - start);
}

int main(int argc, char **argv)
{
    Problem problem;
    const Config *config = &options.config;
    if (argc < 2 || !options_parse(&options, argc - 1, argv + 1, &problem) || config->schedule.nodes != 2 ||
        options.duration == 0)
        die(EXIT_BAD_INPUT, "it needs spin or sleep, a good --config with two nodes, --node and --duration");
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

    printf("{\"gbit_per_second\":%.4f}\n", stream(sends, strcmp(argv[1], "sleep") == 0));
    fabric_close(fabric);
    return 0;
}
