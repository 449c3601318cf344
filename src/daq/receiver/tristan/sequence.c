#include "sequence.h"

#include "basics.h"

/* Ids wrap after 309 packets of a list, so a long gap looks like a step back. Only a short step is taken for one. */
#define REORDERED_PACKETS 4

void sequence_follow(Sequences *sequences, PacketIds packet, Figures *figures)
{
    uint64_t sender = UINT64_C(1) << 48 | (uint64_t)packet.address << 16 | packet.port;
    size_t slot = (sender * UINT64_C(0x9e3779b97f4a7c15) >> 32) % COUNT(sequences->slots);
    while (sequences->slots[slot].sender != sender && sequences->slots[slot].sender != 0)
        slot = (slot + 1) % COUNT(sequences->slots);
    Sequence *sequence = &sequences->slots[slot];

    if (sequence->sender == 0) {
        if (sequences->count == MAX_SENDERS)
            return;
        sequence->sender = sender;
        sequences->count++;
        figures->of[SENDERS]++;
    } else if (packet.first_id != sequence->next_id) {
        unsigned ids_in_packet = (uint16_t)(packet.last_id - packet.first_id) + 1U;
        if ((uint16_t)(sequence->next_id - packet.first_id) <= REORDERED_PACKETS * ids_in_packet) {
            figures->of[SEQUENCE_OUT_OF_ORDER]++;
            return;
        }
        figures->of[SEQUENCE_GAPS]++;
        figures->of[SEQUENCE_MISSING_EVENTS] += (uint16_t)(packet.first_id - sequence->next_id);
    }
    sequence->next_id = (uint16_t)(packet.last_id + 1);
}
