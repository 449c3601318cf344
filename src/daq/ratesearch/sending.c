#include "sending.h"

#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <netdb.h>
#include <scits/receiver.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "message.h"
#include "search.h"
#include "traffic.h"

typedef struct {
    const SendOptions *options;
    int connection;
    Message hello;
    Traffic traffic;
    size_t payload;
    const char *fault; /* what no lower rate cures, and its fix */
} Session;

static struct sockaddr_in resolve(const SendOptions *options)
{
    struct addrinfo *found = NULL;
    int error = getaddrinfo(options->host, NULL, &(struct addrinfo){.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, &found);
    if (error != 0)
        die(EXIT_BAD_INPUT, "--to %s: %s; give the other end's IPv4 address", options->host, gai_strerror(error));
    struct sockaddr_in address;
    memcpy(&address, found->ai_addr, sizeof address);
    freeaddrinfo(found);
    address.sin_port = htons((uint16_t)options->port);
    return address;
}

static bool is_greeting(const Message *hello)
{
    uint64_t first = hello->greeting.first_source_port, last = hello->greeting.last_source_port;
    return hello->kind == GREETING && hello->greeting.backend <= SCITS_RX_SOCKET && first <= last && last <= UINT16_MAX &&
           last - first < MAX_FLOWS;
}

/* No packet is sent to an address that has not asked for it with the greeting. */
static void open_session(Session *session)
{
    const SendOptions *options = session->options;
    struct sockaddr_in target = resolve(options);
    session->connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (session->connection < 0)
        die(EXIT_FAILED, "cannot make a socket: %s", strerror(errno));
    setsockopt(session->connection, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = PATIENCE_SECONDS},
               sizeof(struct timeval));
    if (connect(session->connection, (struct sockaddr *)&target, sizeof target) != 0)
        die(EXIT_FAILED, "cannot connect to %s port %" PRId64 ": %s; start `scits-rate-search receive --listen %s` there",
            options->host, options->port, strerror(errno == EINPROGRESS ? ETIMEDOUT : errno), options->host);
    if (!message_receive(session->connection, -1, PATIENCE_SECONDS, &session->hello) || !is_greeting(&session->hello))
        die(EXIT_FAILED, "%s port %" PRId64 " is busy with another sender, or is not this version of `scits-rate-search receive`",
            options->host, options->port);
    Range ports = {(int64_t)session->hello.greeting.first_source_port, (int64_t)session->hello.greeting.last_source_port};
    traffic_open(&session->traffic, target, ports, (size_t)options->threads);
}

static Message ask(const Session *session, Message question)
{
    Message answer;
    if (!message_send(session->connection, question) || !message_receive(session->connection, -1, PATIENCE_SECONDS, &answer) ||
        answer.kind != question.kind)
        die(EXIT_FAILED, "the other end has stopped answering; see what it printed");
    return answer;
}

static const char *fault_of(Arrivals arrivals)
{
    if (arrivals.unbound > 0)
        return "packets arrive on queues that have no worker; give the other end all its --queues";
    if (arrivals.received > 0 || arrivals.overflowed > 0)
        return NULL;
    if (arrivals.bad_checksum > 0)
        return "every UDP checksum is wrong; on a virtual link, run `ethtool -K INTERFACE tx off` at this end";
    return "no packet arrives whole; check the other end's MTU and --interface, and any firewall on the way";
}

static Outcome try_rate(void *context, double rate)
{
    Session *session = context;
    const double seconds = session->options->seconds;
    uint64_t stamp = ask(session, (Message){BEGIN, .seconds = (uint64_t)seconds + 1}).stamp;
    Sent sent = traffic_send(&session->traffic, (Load){stamp, session->payload, rate, seconds});
    Arrivals arrivals = ask(session, (Message){END, .sent = sent.packets}).arrivals;

    bool lossless = arrivals.received == sent.packets;
    uint64_t lost = sent.packets - MIN(arrivals.received, sent.packets);
    uint64_t at_receiver = MIN(arrivals.overflowed + arrivals.unbound + arrivals.bad_checksum + arrivals.invalid, lost);
    Outcome outcome = {.rate = (double)sent.packets / sent.seconds, .lossless = lossless};
    fprintf(stderr, "%7zu %12.0f %12" PRIu64 " %17" PRIu64 " %15" PRIu64 "\n", session->payload, outcome.rate, sent.packets,
            at_receiver, lost - at_receiver);
    if (arrivals.received > sent.packets)
        session->fault = "more packets arrive than were sent; something on the way repeats them";
    else if (!lossless)
        session->fault = fault_of(arrivals);
    outcome.hopeless = session->fault != NULL;
    return outcome;
}

static void print_result(const Session *session, Bounds bounds)
{
    const SendOptions *options = session->options;
    bool reached_cap = options->max_rate > 0 && bounds.highest_lossless >= options->max_rate * (1 - options->precision / 100);
    const char *limit = bounds.lowest_lossy > 0 ? "loss" : reached_cap ? "max-rate" : "sender";
    printf("{\"payload_bytes\":%zu,\"packets_per_second\":%.0f,\"payload_gbit_per_second\":%.3f,\"limited_by\":\"%s\","
           "\"backend\":\"%s\",\"queues\":%" PRIu64 ",\"trial_seconds\":%g}\n",
           session->payload, bounds.highest_lossless, bounds.highest_lossless * (double)session->payload * 8 / 1e9, limit,
           scits_rx_mode_name((ScitsRxMode)session->hello.greeting.backend), session->hello.greeting.workers, options->seconds);
    fflush(stdout);
    if (bounds.lowest_lossy == 0)
        warnx("nothing was lost, so the other end may take more; raise %s", reached_cap ? "--max-rate" : "--threads");
}

int send_trials(const SendOptions *options)
{
    Session session = {.options = options};
    open_session(&session);
    Search search = {try_rate, &session, options->max_rate, options->precision / 100};
    fprintf(stderr, "%7s %12s %12s %17s %15s\n", "Payload", "Packets/s", "Sent", "Lost at receiver", "Lost before it");
    for (size_t i = 0; i < options->payloads.count; i++) {
        session.payload = options->payloads.values[i];
        Bounds bounds = search_rate(&search);
        if (session.fault)
            die(EXIT_FAILED, "%s", session.fault);
        if (bounds.highest_lossless == 0)
            die(EXIT_FAILED, "packets are lost even at %.0f a second; check the link with `ethtool -S` at both ends",
                bounds.lowest_lossy);
        print_result(&session, bounds);
    }
    close(session.connection);
    return 0;
}
