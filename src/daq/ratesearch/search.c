#include "search.h"

#include <sys/param.h>

/* A link that loses packets at a thousandth of the first rate does so at any. */
#define MOST_HALVINGS 10

Bounds search_rate(const Search *search)
{
    Outcome first = search->try_rate(search->context, search->max_rate);
    if (first.lossless)
        return (Bounds){.highest_lossless = first.rate};

    /* The bisection goes by the rates that were asked for, so it ends even if the sender falls short of them. */
    Bounds bounds = {.lowest_lossy = first.rate};
    double low = 0, high = first.rate;
    bool hopeless = first.hopeless;
    while (!hopeless && high - low > search->precision * high && high > first.rate / (1 << MOST_HALVINGS)) {
        double rate = (low + high) / 2;
        Outcome outcome = search->try_rate(search->context, rate);
        hopeless = outcome.hopeless;
        if (outcome.lossless) {
            low = rate;
            bounds.highest_lossless = MAX(bounds.highest_lossless, outcome.rate);
        } else {
            high = rate;
            bounds.lowest_lossy = MIN(bounds.lowest_lossy, outcome.rate);
        }
    }
    return bounds;
}
