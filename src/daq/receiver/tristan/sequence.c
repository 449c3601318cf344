#include "sequence.h"

#include <stdbool.h>
#include <string.h>
#include <sys/param.h>

/*
 * Ids wrap after 309 packets of a list, so a long gap and a step back look alike. A packet's timestamp tells them apart.
 * Without one, only a short step is taken for a step back.
 */
#define REACH_PACKETS 1024
#define REACH_IDS 8192
#define REACH_IDS_IF_OLDER 32768

/* A sender that starts again counts from 0. Its first packets may be lost or overtaken. */
#define FIRST_PACKETS 64

#define DISTRUSTED_PACKETS 1024
#define FIRST_POSITION (UINT64_C(1) << 16) /* so that no step back goes below 0 */

typedef enum { AGE_UNKNOWN, AGE_NEWER, AGE_OLDER } Age;

static unsigned ids_in(PacketIds packet)
{
    return (uint16_t)(packet.last_id - packet.first_id) + 1U;
}

static void remove_hole(Sequence *sequence, size_t index)
{
    sequence->hole_count--;
    memmove(&sequence->holes[index], &sequence->holes[index + 1], (sequence->hole_count - index) * sizeof(Hole));
}

static void settle_oldest(Sequences *sequences, Sequence *sequence)
{
    sequences->gaps++;
    sequences->missing_events += sequence->holes[0].end - sequence->holes[0].start;
    remove_hole(sequence, 0);
}

static void add_hole(Sequences *sequences, Sequence *sequence, Hole hole)
{
    if (hole.start == hole.end)
        return;
    if (sequence->hole_count == MAX_HOLES)
        settle_oldest(sequences, sequence);
    size_t index = sequence->hole_count++;
    for (; index > 0 && sequence->holes[index - 1].start > hole.start; index--)
        sequence->holes[index] = sequence->holes[index - 1];
    sequence->holes[index] = hole;
}

/* A repeat finds no hole. */
static void fill_hole(Sequences *sequences, Sequence *sequence, uint64_t start, uint64_t end)
{
    for (size_t i = 0; i < sequence->hole_count; i++) {
        Hole hole = sequence->holes[i];
        if (hole.start <= start && end <= hole.end) {
            remove_hole(sequence, i);
            add_hole(sequences, sequence, (Hole){hole.start, start, hole.opened});
            add_hole(sequences, sequence, (Hole){end, hole.end, hole.opened});
            return;
        }
    }
}

static void advance(Sequence *sequence, uint64_t start, PacketIds packet)
{
    sequence->position = start + ids_in(packet);
    sequence->timestamp = packet.timestamp;
}

static Age age_of(const Sequence *sequence, PacketIds packet)
{
    if (sequence->distrust > 0 || packet.timestamp == sequence->timestamp)
        return AGE_UNKNOWN;
    return packet.timestamp > sequence->timestamp ? AGE_NEWER : AGE_OLDER;
}

static bool could_begin_a_run(PacketIds packet, Age age)
{
    const unsigned size = ids_in(packet);
    if (age == AGE_NEWER)
        return packet.first_id == 0;
    return packet.first_id % size == 0 && packet.first_id / size < FIRST_PACKETS;
}

static void take_unexpected(Sequences *sequences, Sequence *sequence, PacketIds packet, Figures *figures)
{
    const uint64_t position = sequence->position;
    const unsigned ahead = (uint16_t)(packet.first_id - position), behind = (uint16_t)(position - packet.first_id);
    const Age age = age_of(sequence, packet);
    const size_t reach = MIN(REACH_PACKETS * sequences->events_per_packet, age == AGE_OLDER ? REACH_IDS_IF_OLDER : REACH_IDS);
    const bool steps_back = age != AGE_NEWER && behind <= reach;

    if (steps_back && behind >= ids_in(packet)) {
        figures->of[SEQUENCE_OUT_OF_ORDER]++;
        fill_hole(sequences, sequence, position - behind, position - behind + ids_in(packet));
    } else if (steps_back || age == AGE_OLDER || (ahead > reach && could_begin_a_run(packet, age))) {
        figures->of[SEQUENCE_RESTARTS]++;
        while (sequence->hole_count > 0)
            settle_oldest(sequences, sequence);
        advance(sequence, FIRST_POSITION + packet.first_id, packet);
    } else {
        add_hole(sequences, sequence, (Hole){position, position + ahead, packet.arrived});
        advance(sequence, position + ahead, packet);
    }
}

static void take_expected(Sequence *sequence, PacketIds packet)
{
    /* Timestamps that do not rise from one packet to the next say nothing about order. */
    if (packet.timestamp <= sequence->timestamp)
        sequence->distrust = DISTRUSTED_PACKETS;
    else if (sequence->distrust > 0)
        sequence->distrust--;
    advance(sequence, sequence->position, packet);
}

void sequence_follow(Sequences *sequences, PacketIds packet, Figures *figures)
{
    uint64_t sender = UINT64_C(1) << 48 | (uint64_t)packet.address << 16 | packet.port;
    size_t slot = (sender * UINT64_C(0x9e3779b97f4a7c15) >> 32) % COUNT(sequences->slots);
    while (sequences->slots[slot].sender != sender && sequences->slots[slot].sender != 0)
        slot = (slot + 1) % COUNT(sequences->slots);
    Sequence *sequence = sequences->slots[slot].sequence;

    if (sequence && packet.first_id == (uint16_t)sequence->position) {
        take_expected(sequence, packet);
    } else if (sequence) {
        pthread_mutex_lock(&sequences->lock);
        take_unexpected(sequences, sequence, packet, figures);
        pthread_mutex_unlock(&sequences->lock);
    } else if (sequences->count < MAX_SENDERS) {
        sequence = &sequences->all[sequences->count++];
        sequences->slots[slot].sender = sender;
        sequences->slots[slot].sequence = sequence;
        figures->of[SENDERS]++;
        advance(sequence, FIRST_POSITION + packet.first_id, packet);
    }
}

void sequence_settle(Sequences *sequences, int64_t opened_before)
{
    for (size_t i = 0; i < sequences->count; i++) {
        Sequence *sequence = &sequences->all[i];
        pthread_mutex_lock(&sequences->lock);
        while (sequence->hole_count > 0 && sequence->holes[0].opened < opened_before)
            settle_oldest(sequences, sequence);
        pthread_mutex_unlock(&sequences->lock);
    }
}
