/* What TRISTAN's packets and histograms look like. scits-detector takes the same options. */
#pragma once

#include "arguments.h"

#define EVENT_SIZE 16
#define WAVEFORM_HEADER_SIZE 8
#define ENERGY_BITS 24
#define MAX_CHANNELS 65536
#define MAX_CLASSES 10
#define HISTOGRAM_HEADING "Channel,Histo,Energy,Freq\n"

#define DEFAULT_DATA_PORT 5000

typedef enum { MODE_WAVEFORM, MODE_LISTWAVE, MODE_LISTMODE, MODE_HISTOGRAM } Mode;
enum { ORDER_LITTLE, ORDER_BIG };

extern const char *const MODE_NAMES[], *const BYTE_ORDER_NAMES[];

typedef struct {
    int mode, byte_order;
    int64_t payload_size;
    bool strip_waves;
    int64_t channels, classes, bins, bin_shift;
} Format;

#define FORMAT_DEFAULTS ((Format){.payload_size = 3392, .channels = 1512, .classes = 6, .bins = 65536, .bin_shift = 8})

// clang-format off
#define FORMAT_OPTIONS(format) \
    {.help = "Data"}, \
    {"-m, --mode MODE", "waveform (the default), listwave, listmode or energy-histo", .choice = &(format)->mode, \
     .choices = MODE_NAMES}, \
    {"-s, --payload-size BYTES", "(3392)", .number = &(format)->payload_size, .min = WAVEFORM_HEADER_SIZE, .max = 65507}, \
    {"-W, --strip-waves", "in listwave, keep only each packet's event in the raw file", .flag = &(format)->strip_waves}, \
    {"--byte-order ORDER", "little (the default) or big", .choice = &(format)->byte_order, .choices = BYTE_ORDER_NAMES}, \
    {"--channels N", "(1512)", .number = &(format)->channels, .min = 1, .max = MAX_CHANNELS}, \
    {"--classes N", "histograms of each channel (6)", .number = &(format)->classes, .min = 1, .max = MAX_CLASSES}, \
    {"--bins N", "of each histogram (65536)", .number = &(format)->bins, .min = 1, .max = 1 << ENERGY_BITS}, \
    {"--bin-shift BITS", "an event's bin is its energy >> BITS (8)", .number = &(format)->bin_shift, .max = ENERGY_BITS}
// clang-format on

bool format_check(const Format *format, Problem *problem);

/* The least --bin-shift with which every energy has a bin. */
int shift_for_all_energies(const Format *format);

/* A list is events end to end. The other modes have one event in a packet, followed by samples. */
static inline bool is_list(const Format *format)
{
    return format->mode == MODE_LISTMODE || format->mode == MODE_HISTOGRAM;
}

static inline bool has_histogram(const Format *format)
{
    return format->mode != MODE_WAVEFORM;
}

/* DQDK's events have three. More than eight classes need the next bit too, which is otherwise reserved. */
static inline unsigned class_bits(const Format *format)
{
    return format->classes > 8 ? 4 : 3;
}

static inline bool is_stripped(const Format *format)
{
    return format->mode == MODE_LISTWAVE && format->strip_waves;
}

/* Of the raw file. */
static inline size_t record_size(const Format *format)
{
    return is_list(format) || is_stripped(format) ? EVENT_SIZE : (size_t)format->payload_size;
}
