#include "history_range.h"

#include <sys/param.h>

/* A query with its earlier time first. An open side is UNSPECIFIED. */
typedef struct {
    int64_t low, high;
    bool backward;
} Span;

static Span span_of(HistoryQuery query)
{
    if (query.start == UNSPECIFIED)
        return (Span){UNSPECIFIED, query.end, true};
    if (query.end != UNSPECIFIED && query.end < query.start)
        return (Span){query.end, query.start, true};
    return (Span){query.start, query.end, false};
}

static int64_t tick_at_or_before(int64_t time, int64_t period)
{
    return time / period - (time % period < 0);
}

static int64_t tick_at_or_after(int64_t time, int64_t period)
{
    return time / period + (time % period > 0);
}

TickRange history_range(Archive archive, HistoryQuery query)
{
    Span span = span_of(query);
    bool instant = span.low == span.high;
    int64_t low = INT64_MIN, high = INT64_MAX;
    if (query.bounds) {
        if (span.low != UNSPECIFIED)
            low = tick_at_or_before(span.low, archive.period);
        if (span.high != UNSPECIFIED)
            high = instant ? low + 1 : tick_at_or_after(span.high, archive.period);
        low = MIN(MAX(low, archive.oldest - 1), archive.newest);
        high = MAX(MIN(high, archive.newest + 1), archive.oldest);
    } else {
        /* The time at which reading begins belongs to the range, and the other does not. */
        if (span.low != UNSPECIFIED)
            low = tick_at_or_after(span.low + span.backward, archive.period);
        if (span.high != UNSPECIFIED)
            high = tick_at_or_before(span.high - !(span.backward || instant), archive.period);
        low = MAX(low, archive.oldest);
        high = MIN(high, archive.newest);
    }
    return (TickRange){span.backward ? high : low, span.backward ? -1 : 1, MAX(high - low + 1, 0)};
}

int64_t history_time(Archive archive, HistoryQuery query, int64_t tick)
{
    Span span = span_of(query);
    if (tick < archive.oldest && span.low != UNSPECIFIED)
        return span.low;
    if (tick > archive.newest && span.high != UNSPECIFIED)
        return span.high;
    return tick * archive.period;
}

bool range_resume(TickRange *range, int64_t tick)
{
    int64_t last = range->first + (range->count - 1) * range->step;
    if (range->count == 0 || tick < MIN(range->first, last) || tick > MAX(range->first, last))
        return false;
    range_take(range, (tick - range->first) * range->step);
    return true;
}

TickRange range_take(TickRange *range, int64_t limit)
{
    TickRange taken = {range->first, range->step, MIN(range->count, limit)};
    range->first += taken.count * range->step;
    range->count -= taken.count;
    return taken;
}
