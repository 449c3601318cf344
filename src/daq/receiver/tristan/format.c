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
