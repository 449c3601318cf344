#include "figures.h"

#include <sys/param.h>

#include "counters.h"

/* Dashboards and slow-control systems know these names: add, but never rename. */
const FigureName FIGURE_NAMES[FIGURE_COUNT] = {
    [PACKETS] = {"Packets", "total_received_packets", &UNIT_PACKETS},
    [BYTES] = {"Bytes", "total_received_bytes", &UNIT_BYTES},
    [EVENTS] = {"Events", "total_received_events", &UNIT_EVENTS},
    [SAVED_BYTES] = {"SavedBytes", "saved_bytes", &UNIT_BYTES},

    [LOST_PACKETS] = {"LostPackets", "lost_packets", &UNIT_PACKETS},
    [LOST_NO_FRAME] = {"Lost/NoFrame", "lost_no_frame", &UNIT_PACKETS},
    [LOST_RING_FULL] = {"Lost/RingFull", "lost_ring_full", &UNIT_PACKETS},
    [LOST_UNBOUND_QUEUE] = {"Lost/UnboundQueue", "lost_unbound_queue", &UNIT_PACKETS},
    [LOST_SOCKET_FULL] = {"Lost/SocketFull", "lost_socket_full", &UNIT_PACKETS},

    [INVALID_PACKETS] = {"InvalidPackets", "invalid_packets", &UNIT_PACKETS},
    [INVALID_TOO_SHORT] = {"Invalid/TooShort", "invalid_too_short", &UNIT_PACKETS},
    [INVALID_OVERSIZED] = {"Invalid/Oversized", "invalid_oversized", &UNIT_PACKETS},
    [INVALID_FRAGMENTED] = {"Invalid/Fragmented", "invalid_fragmented", &UNIT_PACKETS},
    [INVALID_IP_HEADER] = {"Invalid/IpHeader", "invalid_ip_header", &UNIT_PACKETS},
    [INVALID_CHECKSUM] = {"Invalid/Checksum", "invalid_checksum", &UNIT_PACKETS},

    [WRONG_SOURCE_PORT] = {"WrongSourcePort", "wrong_source_port", &UNIT_PACKETS},
    [INTERFACE_DROPS] = {"InterfaceDrops", "interface_drops", &UNIT_PACKETS},

    [UNSAVED_PACKETS] = {"UnsavedPackets", "unsaved_packets", &UNIT_PACKETS},
    [UNWRITTEN_BYTES] = {"UnwrittenBytes", "unwritten_bytes", &UNIT_BYTES},

    [SKIPPED_EVENTS] = {"SkippedEvents", "skipped_events", &UNIT_EVENTS},
    [SKIPPED_BAD_CHANNEL] = {"Skipped/BadChannel", "skipped_bad_channel", &UNIT_EVENTS},
    [SKIPPED_BAD_CLASS] = {"Skipped/BadClass", "skipped_bad_class", &UNIT_EVENTS},
    [SKIPPED_BAD_ENERGY] = {"Skipped/BadEnergy", "skipped_bad_energy", &UNIT_EVENTS},
    [BIN_OVERFLOWS] = {"BinOverflows", "bin_overflows", NULL},

    [SEQUENCE_GAPS] = {"Sequence/Gaps", "sequence_gaps", NULL},
    [SEQUENCE_MISSING_EVENTS] = {"Sequence/MissingEvents", "sequence_missing_events", &UNIT_EVENTS},
    [SEQUENCE_OUT_OF_ORDER] = {"Sequence/OutOfOrder", "sequence_out_of_order", &UNIT_PACKETS},
    [SEQUENCE_RESTARTS] = {"Sequence/Restarts", "sequence_restarts", NULL},
    [SENDERS] = {"Senders", "senders", NULL},

    [SNAPSHOTS] = {"Snapshots", "snapshots", NULL},
    [FAILED_SNAPSHOTS] = {"FailedSnapshots", "failed_snapshots", NULL},

    [FOREIGN_PACKETS] = {"Diagnostics/ForeignPackets", NULL, &UNIT_PACKETS},
    [INVALID_DESCRIPTORS] = {"Diagnostics/InvalidDescriptors", NULL, NULL},
    [FILL_RING_EMPTY] = {"Diagnostics/FillRingEmpty", NULL, NULL},
    [BATCHES] = {"Diagnostics/Batches", NULL, NULL},
    [EMPTY_POLLS] = {"Diagnostics/EmptyPolls", NULL, NULL},
};

void figures_add(Figures *total, const Figures *queue)
{
    for (int i = 0; i < FIGURE_COUNT; i++)
        total->of[i] += queue->of[i];
    total->ring_occupancy = MAX(total->ring_occupancy, queue->ring_occupancy);
    total->buffer_occupancy = MAX(total->buffer_occupancy, queue->buffer_occupancy);
}
