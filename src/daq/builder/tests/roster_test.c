/* Plays seeded runs in which messages are delayed at random, and nodes die and come back at any moment. */
#include <string.h>

#include "roster.h"
#include "tests/testing.h"

#define NODES 5
#define RUNS 300
#define MAX_STEPS 100000
#define MAX_EVENTS 100000
#define QUEUE 4

static const Schedule SCHEDULE = {NODES, 3, 0};

typedef struct {
    uint64_t messages[QUEUE][48];
    size_t sent, received;
    uint64_t told_edition, told_rounds, told_stretch;
    bool told_done;
} Channel;

typedef struct {
    Roster roster;
    uint64_t triggers;
    bool killed;
    Channel to[NODES];
} Player;

static Player players[NODES];
static uint64_t seed;

/* What really happened. */
static bool is_built[MAX_EVENTS], was_killed[NODES];
static uint64_t built_by[NODES];

static void work(Player *player)
{
    Roster *roster = &player->roster;
    Member *self = &roster->members[roster->self];
    if (roster->phase < RUNNING)
        return;
    player->triggers = MAX(player->triggers, roster->schedule.start);
    player->triggers = roster->phase == RUNNING ? player->triggers + random_below(&seed, 8) : roster->plan.end;
    const uint64_t first = first_event(roster->schedule, self->built_rounds, self->place);
    const uint64_t end = MIN(first + SCHEDULE.bulk_events, roster->plan_is_final ? roster->plan.end : UINT64_MAX);
    /* A bulk needs the events of every source that the builder has not given up. */
    for (unsigned source = 0; source < NODES; source++)
        if (end <= first || (roster_is_living(roster, source) && players[source].triggers < end))
            return;
    assert_true(end <= MAX_EVENTS);
    for (uint64_t event = first; event < end; event++) {
        assert_false(is_built[event]);
        is_built[event] = true;
    }
    built_by[roster->self] += end - first;
    self->built_rounds++;
}

static void tell(Player *player, Channel *channel)
{
    const Roster *roster = &player->roster;
    const uint64_t built = roster->members[roster->self].built_rounds;
    const bool has_news = channel->told_edition != roster->edition || channel->told_rounds != built;
    if (channel->sent - channel->received == QUEUE || !has_news || (channel->told_done && roster->plan.is_last))
        return;
    roster_write_status(roster, (Status *)channel->messages[channel->sent++ % QUEUE]);
    channel->told_edition = roster->edition;
    channel->told_rounds = built;
    channel->told_stretch = roster->stretch;
    channel->told_done = roster->phase == DONE;
}

static void hear(Player *player, unsigned from)
{
    Roster *roster = &player->roster;
    Channel *channel = &players[from].to[roster->self];
    const bool has_hung_up = players[from].killed || !players[from].roster.linked[roster->self];
    if (has_hung_up && random_chance(&seed, 0.3)) {
        roster_set_linked(roster, from, false);
    } else if (channel->received < channel->sent) {
        const Status *status = (const Status *)channel->messages[channel->received++ % QUEUE];
        const Phase before = roster->members[from].phase;
        roster_hear_header(roster, from, &status->header);
        roster_hear_status(roster, from, status);
        if (before == JOINING && roster->members[from].phase > JOINING)
            player->to[from].told_edition = UINT64_MAX;
    }
}

static void call(Player *caller, Player *called)
{
    Roster *from = &caller->roster, *to = &called->roster;
    if (called->killed || to->linked[from->self] || !(roster_is_outside(to) || to->members[from->self].absent))
        return;
    caller->to[to->self] = called->to[from->self] = (Channel){.told_edition = UINT64_MAX};
    roster_set_linked(from, to->self, true);
    roster_set_linked(to, from->self, true);
}

static void review(Player *player)
{
    Roster *roster = &player->roster;
    bool all_know = roster->phase == DONE;
    for (unsigned node = 0; node < NODES; node++) {
        const Member *member = &roster->members[node];
        const Channel *channel = &player->to[node];
        if (member->dead && roster->linked[node])
            roster_set_linked(roster, node, false);
        if (roster->has_run && !roster->linked[node] && member->phase != DONE)
            roster_bury(roster, node);
        if (node != roster->self && roster->linked[node] && !member->absent)
            all_know &= member->phase == DONE && channel->told_done && channel->told_stretch == roster->stretch;
    }
    if (all_know && !roster->plan.is_last)
        roster_begin_next_stretch(roster);
    roster_advance(roster, player->triggers);
}

static void start(unsigned node)
{
    players[node].killed = false;
    players[node].triggers = 0;
    roster_init(&players[node].roster, SCHEDULE, node, UINT64_MAX);
}

static void play_step(void)
{
    Player *player = &players[random_below(&seed, NODES)];
    const unsigned other = random_below(&seed, NODES);
    if (player->killed) {
        if (random_chance(&seed, 0.01))
            start(player->roster.self);
        return;
    }
    if (other == player->roster.self)
        work(player);
    else if (player->roster.linked[other] && random_chance(&seed, 0.5))
        hear(player, other);
    else if (player->roster.linked[other])
        tell(player, &player->to[other]);
    else if (roster_is_outside(&player->roster))
        call(player, &players[other]);
    review(player);
}

static bool is_in_the_run(const Player *player)
{
    return !player->killed && player->roster.has_run;
}

static bool is_over(void)
{
    for (const Player *player = players; player < players + NODES; player++)
        if (is_in_the_run(player) && !(player->roster.phase == DONE && player->roster.plan.is_last))
            return false;
    return true;
}

/* Node 0 always survives. */
static void play_run(void)
{
    memset(is_built, 0, sizeof is_built);
    for (unsigned node = 0; node < NODES; node++) {
        start(node);
        built_by[node] = 0;
        was_killed[node] = false;
    }
    while (!players[0].roster.has_run)
        play_step();
    for (int step = 0; !is_over(); step++) {
        assert_in_range(step, 0, MAX_STEPS);
        const unsigned node = 1 + random_below(&seed, NODES - 1);
        if (step > 300 && random_chance(&seed, 0.001))
            players[node].killed = was_killed[node] = true;
        if (step > 5000 && random_chance(&seed, 0.02))
            players[random_below(&seed, NODES)].roster.stop_wanted = true;
        play_step();
    }
}

static void check_account(unsigned node, Account account, uint64_t end)
{
    assert_in_range(built_by[node], account.built, account.built + account.lost);
    assert_true(account.lost == 0 || was_killed[node]);
    for (const Player *other = players; other < players + NODES; other++) {
        if (!is_in_the_run(other))
            continue;
        const Account theirs = roster_account(&other->roster, node, end);
        assert_true(other->roster.plan.end == end && other->triggers <= end);
        assert_true(theirs.built == account.built && theirs.lost == account.lost);
    }
}

static void every_event_is_built_once_or_lost_and_the_survivors_agree_which(void **state)
{
    int losses = 0, returns = 0;
    assert_true(status_size(NODES, READY) <= sizeof players[0].to[0].messages[0]);
    for (int run = 0; run < RUNS; run++) {
        play_run();
        const Roster *witness = &players[0].roster;
        uint64_t accounted = 0;
        for (unsigned node = 0; node < NODES; node++) {
            const Account account = roster_account(witness, node, witness->plan.end);
            check_account(node, account, witness->plan.end);
            accounted += account.built + account.lost;
            losses += account.lost > 0;
            returns += was_killed[node] && is_in_the_run(&players[node]);
        }
        assert_int_equal(accounted, witness->plan.end);
    }
    assert_true(losses > RUNS && returns > RUNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_event_is_built_once_or_lost_and_the_survivors_agree_which)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
