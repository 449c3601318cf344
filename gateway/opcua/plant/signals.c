#include "signals.h"

#include <math.h>

#define HELIUM_CYCLE (30 * MINUTE)
#define REFILL_START (27 * MINUTE)
#define MAGNET_CYCLE (10 * MINUTE)
#define RAMP (2 * MINUTE)
#define RAMP_UP_START MINUTE
#define RAMP_DOWN_START (MAGNET_CYCLE - RAMP)

enum { OFF, RAMPING_UP, AT_FIELD, RAMPING_DOWN };

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* From -1 to 1, evenly. */
static double spread(uint64_t bits)
{
    return (double)(mix(bits) >> 11) * 0x1p-52 - 1;
}

/* How far `time` is through a stretch: 0 before it, 1 after it. */
static double progress(int64_t time, int64_t start, int64_t length)
{
    return fmin(fmax((double)(time - start) / (double)length, 0), 1);
}

static double wave(int64_t time, int64_t cycle, uint64_t salt)
{
    return sin(M_PI * (2 * progress(time % cycle, 0, cycle) + spread(salt)));
}

double signal_value(const Signal *signal, uint64_t seed, size_t index, int64_t time)
{
    uint64_t salt = mix(mix(seed) + index);
    return signal->base + signal->scale * signal->shape(time, salt) + signal->noise * spread(salt + (uint64_t)time);
}

double load_value(size_t index, int64_t tick)
{
    return (double)(tick % LOAD_MODULUS * LOAD_MODULUS + (int64_t)index);
}

const char *state_name(double value)
{
    static const char *const names[] = {"Off", "RampingUp", "AtField", "RampingDown"};
    return names[(int)value];
}

double drift(int64_t time, uint64_t salt)
{
    return 0.7 * wave(time, 47 * MINUTE, salt) + 0.3 * wave(time, 193 * SECOND, salt + 1);
}

double excursion(int64_t time, uint64_t salt)
{
    int64_t phase = time % MINUTE - EXCURSION_SECOND * SECOND;
    return drift(time, salt) + 40 * (progress(phase, 0, 2 * SECOND) - progress(phase, 13 * SECOND, 2 * SECOND));
}

double helium_level(int64_t time, uint64_t salt)
{
    int64_t phase = time % HELIUM_CYCLE;
    return 1 - progress(phase, 0, REFILL_START) + progress(phase, REFILL_START, HELIUM_CYCLE - REFILL_START);
}

double refilling(int64_t time, uint64_t salt)
{
    return time % HELIUM_CYCLE >= REFILL_START;
}

double magnet_state(int64_t time, uint64_t salt)
{
    int64_t phase = time % MAGNET_CYCLE;
    if (phase < RAMP_UP_START)
        return OFF;
    if (phase < RAMP_UP_START + RAMP)
        return RAMPING_UP;
    return phase < RAMP_DOWN_START ? AT_FIELD : RAMPING_DOWN;
}

double magnet_field(int64_t time, uint64_t salt)
{
    int64_t phase = time % MAGNET_CYCLE;
    return progress(phase, RAMP_UP_START, RAMP) - progress(phase, RAMP_DOWN_START, RAMP);
}

double magnet_ramp(int64_t time, uint64_t salt)
{
    int state = (int)magnet_state(time, salt);
    return (state == RAMPING_UP) - (state == RAMPING_DOWN);
}

double beam_on(int64_t time, uint64_t salt)
{
    return (int)magnet_state(time, salt) == AT_FIELD;
}

double gas_burst(int64_t time, uint64_t salt)
{
    return exp(-12 * progress(time % (5 * MINUTE), 0, 5 * MINUTE));
}

double seconds_count(int64_t time, uint64_t salt)
{
    return floor((double)time / SECOND);
}
