#include "rig.h"
#include "veth.h"

#include <arpa/inet.h>
#include <linux/capability.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define LARGEST 9000
#define PATIENCE_MS 20000
#define USUAL_LOCK_LIMIT (8 << 20)

static bool as_sent(Rig *rig, const ScitsRxPayload *payload)
{
    uint8_t expected[LARGEST];
    uint32_t sequence = 0;
    unsigned tile = payload->source_port - FIRST_TILE_PORT;
    if (tile >= TILES || payload->size < sizeof sequence || payload->size > LARGEST)
        return false;
    memcpy(&sequence, payload->data, sizeof sequence);
    fill_payload(expected, payload->size, sequence);
    /* Raw frames have no sequence. */
    bool in_order = sequence == 0 || sequence > rig->latest[tile];
    rig->latest[tile] = sequence;
    /* Tests with several destination ports deal the tiles out to three. */
    unsigned nth_port = payload->destination_port - rig->options.first_port;
    return in_order && memcmp(expected, payload->data, payload->size) == 0 &&
           payload->source_address == (rig->options.interface ? DETECTOR_ADDRESS : INADDR_LOOPBACK) &&
           (!rig->options.first_port || nth_port == (rig->options.last_port ? tile % 3 : 0));
}

static void on_batch(void *context, unsigned worker, const ScitsRxPayload *payloads, size_t count)
{
    Rig *rig = context;
    while (rig->hold)
        usleep(1000);
    if (rig->delay_us)
        usleep(rig->delay_us);
    for (size_t i = 0; i < count; i++)
        rig->wrong += !as_sent(rig, &payloads[i]);
    rig->wrong += count == 0 || rig->workers[worker].starts != 1;
    rig->delivered += (unsigned)count;
    for (unsigned seen = rig->largest_batch; count > seen && !atomic_compare_exchange_weak(&rig->largest_batch, &seen, count);) {
    }
}

static bool on_worker_start(void *context, unsigned worker)
{
    Rig *rig = context;
    cpu_set_t cpus;
    sched_getaffinity(0, sizeof cpus, &cpus);
    rig->workers[worker].starts++;
    rig->workers[worker].cpu = CPU_COUNT(&cpus) == 1 ? sched_getcpu() : -1;
    return true;
}

static void on_warning(void *context, const char *text)
{
    Rig *rig = context;
    size_t used = strlen(rig->warnings);
    snprintf(rig->warnings + used, sizeof rig->warnings - used, "%s\n", text);
}

static int open_tile(const Rig *rig, uint16_t port)
{
    int udp = rig->options.interface ? veth_udp_socket() : socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_port = htons(port)};
    assert_return_code(bind(udp, (struct sockaddr *)&local, sizeof local), 0);
    return udp;
}

int rig_set_up(void **state)
{
    const ScitsRxMode *mode = *state;
    Rig *rig = *state = test_calloc(1, sizeof *rig);
    rig->options = (ScitsRxOptions){.size = sizeof rig->options,
                                    .on_batch = on_batch,
                                    .on_worker_start = on_worker_start,
                                    .on_warning = on_warning,
                                    .context = rig,
                                    .first_source_port = FIRST_TILE_PORT,
                                    .last_source_port = FIRST_TILE_PORT + TILES - 1,
                                    .queue_count = TILE_WORKERS};
    if (mode) {
        rig->options.mode = *mode;
        rig->options.interface = veth_interface();
        rig->options.first_port = DESTINATION_PORT;
        veth_set_mtu(3498);
    }
    for (unsigned tile = 0; tile < TILES; tile++)
        rig->tiles[tile] = open_tile(rig, (uint16_t)(FIRST_TILE_PORT + tile));
    return 0;
}

int rig_tear_down(void **state)
{
    Rig *rig = *state;
    rig->hold = false;
    scits_rx_free(rig->receiver);
    if (rig->child > 0 && kill(rig->child, SIGKILL) == 0)
        waitpid(rig->child, NULL, 0);
    for (unsigned tile = 0; tile < TILES; tile++)
        close(rig->tiles[tile]);
    test_free(rig);
    return 0;
}

ScitsRxStatus rig_try(Rig *rig)
{
    scits_rx_free(rig->receiver);
    memset(rig->workers, 0, sizeof rig->workers);
    return scits_rx_start(&rig->options, &rig->receiver, rig->error, sizeof rig->error);
}

void rig_start(Rig *rig)
{
    if (rig_try(rig) != SCITS_RX_OK)
        fail_msg("%s", rig->error);
}

ScitsRxStatus rig_try_with(Rig *rig, uint64_t capabilities)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct all[2], fewer[2];
    struct rlimit before = {0};
    require(syscall(SYS_capget, &header, all) == 0 && getrlimit(RLIMIT_MEMLOCK, &before) == 0, "capget");
    memcpy(fewer, all, sizeof all);
    fewer[0].effective = (uint32_t)capabilities;
    fewer[1].effective = (uint32_t)(capabilities >> 32);
    struct rlimit usual = {before.rlim_cur < USUAL_LOCK_LIMIT ? before.rlim_cur : USUAL_LOCK_LIMIT, before.rlim_max};
    require(setrlimit(RLIMIT_MEMLOCK, &usual) == 0 && syscall(SYS_capset, &header, fewer) == 0, "capset");
    ScitsRxStatus status = rig_try(rig);
    require(syscall(SYS_capset, &header, all) == 0 && setrlimit(RLIMIT_MEMLOCK, &before) == 0, "capset");
    return status;
}

static void send_one(Rig *rig, int socket, uint16_t port, size_t size)
{
    uint8_t payload[LARGEST];
    uint32_t address = rig->options.interface ? DETECTOR_ADDRESS - 1 : INADDR_LOOPBACK;
    struct sockaddr_in to = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(address)}};
    fill_payload(payload, size, ++rig->sent);
    assert_int_equal(sendto(socket, payload, size, 0, (struct sockaddr *)&to, sizeof to), size);
}

/* The receiving kernel runs on the sender's CPU. If the sender moved on, the link could reorder or drop packets unseen. */
void rig_send(Rig *rig, unsigned count, size_t size)
{
    cpu_set_t before, here;
    CPU_ZERO(&here);
    CPU_SET(sched_getcpu(), &here);
    sched_getaffinity(0, sizeof before, &before);
    sched_setaffinity(0, sizeof here, &here);
    uint16_t port = rig->options.first_port ? rig->options.first_port : scits_rx_port(rig->receiver);
    while (count-- > 0)
        send_one(rig, rig->tiles[rig->sent % TILES], port, size);
    sched_setaffinity(0, sizeof before, &before);
}

void rig_send_from(Rig *rig, uint16_t source_port, uint16_t port, size_t size)
{
    unsigned tile = source_port - FIRST_TILE_PORT;
    int udp = tile < TILES ? rig->tiles[tile] : open_tile(rig, source_port);
    send_one(rig, udp, port, size);
    if (tile >= TILES)
        close(udp);
}

void rig_send_frame(const Frame *frame)
{
    /* Kept, because closing one takes an RCU grace period. */
    static int raw = -1;
    if (raw < 0)
        raw = veth_raw_socket();
    assert_int_equal(send(raw, frame->bytes, frame->size, 0), frame->size);
}

ScitsRxCounters rig_counters(const Rig *rig, unsigned worker)
{
    ScitsRxCounters counters = {.size = sizeof counters};
    assert_true(scits_rx_counters(rig->receiver, worker, &counters));
    return counters;
}

void rig_await(const Rig *rig, uint64_t packets)
{
    uint64_t seen = 0;
    for (int waited = 0; seen < packets && waited < PATIENCE_MS; waited++) {
        usleep(1000);
        ScitsRxCounters counters = rig_counters(rig, SCITS_RX_ALL);
        seen = counters.packets + counters.invalid + counters.lost + counters.foreign;
    }
    assert_int_equal(seen, packets);
}

ScitsRxCounters rig_finish(Rig *rig)
{
    rig->hold = false;
    scits_rx_stop(rig->receiver);
    ScitsRxCounters counters = rig_counters(rig, SCITS_RX_ALL);
    assert_int_equal(rig->wrong, 0);
    assert_int_equal(counters.packets, rig->delivered);
    return counters;
}
