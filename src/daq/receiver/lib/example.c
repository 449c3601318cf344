/* Adds up the bytes from UDP port 5000, on queue 0 of the interface that is named, or else on loopback. */
#include <inttypes.h>
#include <scits/receiver.h>
#include <stdio.h>

static void add_up(void *sum, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (uint32_t at = 0; at < payloads[i].size; at++)
            *(uint64_t *)sum += payloads[i].data[at];
}

int main(int argc, char **argv)
{
    uint64_t sum = 0;
    ScitsRxOptions options = {sizeof options, add_up, .context = &sum, .interface = argv[1], .first_source_port = 5000};
    ScitsRx *rx;
    char error[512];
    if (scits_rx_start(&options, &rx, error, sizeof error) != SCITS_RX_OK) {
        fprintf(stderr, "%s\n", error);
        return 1;
    }
    fprintf(stderr, "%s mode, port %u; Enter stops\n", scits_rx_mode_name(scits_rx_mode(rx)), scits_rx_port(rx));
    getchar();
    scits_rx_stop(rx);
    ScitsRxCounters counters = {.size = sizeof counters};
    scits_rx_counters(rx, SCITS_RX_ALL, &counters);
    printf("%" PRIu64 " packets, %" PRIu64 " lost, sum %" PRIu64 "\n", counters.packets, counters.lost, sum);
    scits_rx_free(rx);
}
