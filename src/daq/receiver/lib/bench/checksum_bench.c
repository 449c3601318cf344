/* Prints a line for each round of each vector checksum: its name, and the CPU nanoseconds of the scalar one and of itself. */
#include "../batch.h"
#include "../checksum.h"
#include "frames.h"

#include <stdio.h>

#define PAYLOAD 3392
#define ROUNDS 9
#define CALLS 500000

static double time_one(uint16_t (*checksum)(const uint8_t *, size_t, uint32_t), const Frame *frame, uint64_t *total)
{
    uint64_t start = rx_now(CLOCK_THREAD_CPUTIME_ID);
    for (uint32_t call = 0; call < CALLS; call++)
        *total += checksum(frame->bytes + frame->udp, frame->size - frame->udp, call);
    return (double)(rx_now(CLOCK_THREAD_CPUTIME_ID) - start) / CALLS;
}

int main(void)
{
    _Alignas(64) Frame frame = build_frame((FrameShape){.payload = PAYLOAD});
    uint64_t scalar_total = 0, vector_total = 0;
    for (const RxChecksum *vector = rx_checksums(); vector->add != rx_checksum_scalar; vector++) {
        for (int round = 0; round < ROUNDS; round++) {
            double scalar = time_one(rx_checksum_scalar, &frame, &scalar_total);
            printf("%s %f %f\n", vector->name, scalar, time_one(vector->add, &frame, &vector_total));
        }
    }
    if (scalar_total != vector_total)
        fputs("the two checksums disagree\n", stderr);
    return scalar_total != vector_total;
}
