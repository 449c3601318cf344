/* Plays seeded runs in which messages are delayed at random and nodes die at any moment, with any of their messages unsent. */
#include "roster.h"
#include "tests/testing.h"

#define NODES 5
#define RUNS 400
#define MAX_STEPS 100000
#define QUEUE 4

static const Schedule SCHEDULE = {NODES, 3};

typedef struct {
    uint64_t messages[QUEUE][16];
    size_t sent, received;
    uint64_t told_edition, told_rounds;
} Channel;

typedef struct {
    Roster roster;
    uint64_t triggers;
    bool killed;
    Channel to[NODES];
} Player;

static Player players[NODES];
static uint64_t seed;

static void work(Player *player)
{
    Roster *roster = &player->roster;
    uint64_t *built = &roster->members[roster->self].built_rounds;
    if (roster->phase >= RUNNING)
        player->triggers = roster->phase == RUNNING ? player->triggers + random_below(&seed, 8) : roster->end;
    uint64_t first = first_event(SCHEDULE, *built, roster->self);
    bool can_build = !roster->end_is_final || first < roster->end;
    /* A bulk needs the events of every source that the builder has not given up. */
    for (unsigned source = 0; source < NODES; source++)
        can_build &=
            roster->members[source].dead ||
            players[source].triggers >= MIN(first + SCHEDULE.bulk_events, roster->end_is_final ? roster->end : UINT64_MAX);
    *built += can_build;
}

static void tell(Player *player, Channel *channel)
{
    const Roster *roster = &player->roster;
    uint64_t built = roster->members[roster->self].built_rounds;
    if (channel->sent - channel->received == QUEUE || (channel->told_edition == roster->edition && channel->told_rounds == built))
        return;
    roster_write_status(roster, (Status *)channel->messages[channel->sent++ % QUEUE]);
    channel->told_edition = roster->phase == DONE ? UINT64_MAX : roster->edition;
    channel->told_rounds = built;
}

static void hear(Roster *roster, unsigned from)
{
    Channel *channel = &players[from].to[roster->self];
    if (players[from].killed && roster->members[from].phase != DONE && roster->phase >= RUNNING && random_chance(&seed, 0.3)) {
        roster_bury(roster, from);
    } else if (channel->received < channel->sent) {
        const Status *status = (const Status *)channel->messages[channel->received++ % QUEUE];
        roster_hear_header(roster, from, &status->header);
        roster_hear_status(roster, from, status);
    }
}

static void play_step(void)
{
    Player *player = &players[random_below(&seed, NODES)];
    unsigned other = random_below(&seed, NODES);
    if (player->killed)
        return;
    if (other == player->roster.self) {
        work(player);
    } else if (!player->roster.members[other].dead) {
        if (random_chance(&seed, 0.5))
            hear(&player->roster, other);
        else if (player->to[other].told_edition != UINT64_MAX)
            tell(player, &player->to[other]);
    }
    roster_advance(&player->roster, true, player->triggers);
}

static bool all_are_done(void)
{
    for (const Player *player = players; player < players + NODES; player++)
        if (!player->killed && player->roster.phase != DONE)
            return false;
    return true;
}

/* Node 0 always survives. The deaths fall around the stop, where agreement is hardest. */
static void play_run(void)
{
    for (unsigned node = 0; node < NODES; node++)
        players[node] = (Player){.roster = {.schedule = SCHEDULE, .self = node}};
    while (players[0].roster.phase < RUNNING)
        play_step();
    for (int step = 0; !all_are_done(); step++) {
        assert_in_range(step, 0, MAX_STEPS);
        if (step > 300 && random_chance(&seed, 0.004))
            players[1 + random_below(&seed, NODES - 1)].killed = true;
        if (step > 500 && random_chance(&seed, 0.02))
            players[random_below(&seed, NODES)].roster.stop_wanted = true;
        play_step();
    }
}

static void survivors_agree_on_the_end_and_on_every_loss(void **state)
{
    int runs_with_two_losses = 0;
    for (int run = 0; run < RUNS; run++) {
        play_run();
        const Roster *witness = &players[0].roster;
        int losses = 0;
        for (unsigned node = 0; node < NODES; node++) {
            uint64_t confirmed = roster_confirmed_events(witness, node, witness->end);
            uint64_t lost = roster_lost_events(witness, node, witness->end);
            assert_in_range(confirmed, 0, roster_confirmed_events(&players[node].roster, node, witness->end));
            assert_int_equal(confirmed + lost, events_of(SCHEDULE, node, witness->end));
            assert_true(lost == 0 || players[node].killed);
            losses += lost > 0;
            for (const Player *other = players; other < players + NODES; other++) {
                assert_true(other->killed || (other->roster.end == witness->end && other->triggers <= witness->end));
                assert_true(other->killed || roster_lost_events(&other->roster, node, witness->end) == lost);
            }
        }
        runs_with_two_losses += losses >= 2;
    }
    assert_in_range(runs_with_two_losses, RUNS / 4, RUNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(survivors_agree_on_the_end_and_on_every_loss)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
