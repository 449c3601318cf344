#include "format.h"

const char *const MODE_NAMES[] = {"waveform", "listwave", "listmode", "energy-histo", NULL};
const char *const BYTE_ORDER_NAMES[] = {"little", "big", NULL};

bool format_check(const Format *format, Problem *problem)
{
    const Rule rules[] = {
        {is_list(format) && format->payload_size % EVENT_SIZE != 0, "--payload-size must be a multiple of 16 in this mode"},
        {format->mode == MODE_LISTWAVE && format->payload_size < EVENT_SIZE, "--payload-size must be 16 or more in listwave"},
    };
    return arguments_check(rules, COUNT(rules), problem);
}

int shift_for_all_energies(const Format *format)
{
    int shift = 0;
    while (format->bins << shift < INT64_C(1) << ENERGY_BITS)
        shift++;
    return shift;
}
