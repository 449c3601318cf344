// One sensor's statistics in each interval of a panel. They come from the summaries wherever those are fine enough.
import { idOf, inRange, isOwnEvent, stepOf, withSensor } from './clauses';
import type { Flavour } from './flavour';

const PERIOD_SECONDS = [86_400, 10_800, 3_600, 900];
const HOLDS_A_NUMBER = 1;

export const BAD_KINDS = "'bad', 'uncertain', 'nonfinite'";

/** The rows of `summaries` whose periods are the longest that fit into an interval. There are none below 15 minutes. */
export const summaryRows = (sql: Flavour) => `${sql.merged('summaries')} WHERE state > 0 AND time <= ${sql.to}
    AND seconds = CASE ${PERIOD_SECONDS.map((each) => `WHEN $__interval_ms >= ${each}000 THEN ${each}`).join(' ')} ELSE -1 END`;

/** All that came before the range counts as one interval. */
export const byInterval = (sql: Flavour, milliseconds: string) =>
  `GROUP BY CASE WHEN ${milliseconds} < ${sql.milliseconds(sql.from)} THEN 0 ELSE ${stepOf(sql, milliseconds)} END`;

/** Whether a raw row is later than all of these summaries. */
export const isAfter = (sql: Flavour, summaries: string) =>
  `time > (SELECT coalesce(max(last_time), ${sql.time('0')}) FROM ${summaries})`;

/**
 * Defines `periods`, the summaries that are used, and `pieces`. A piece is one of them, or a later sample, or an event
 * that ends the time for which a value holds.
 */
function withPieces(sql: Flavour, sensor: string): string {
  const ms = sql.milliseconds('time');
  const own = `sensor_id = ${idOf(sql, sensor)}`;
  const periods = `SELECT * FROM ${summaryRows(sql)} AND ${own}`;
  const samples = `SELECT time, value FROM samples WHERE ${own} AND ${isAfter(sql, 'periods')}`;
  return `${withSensor(sql, sensor)},
earlier_period AS (${periods} AND time <= ${sql.from} AND last_time < ${sql.from} ORDER BY time DESC LIMIT 1),
periods AS (
  ${periods} AND time > ${sql.from} - INTERVAL '1 day' AND last_time >= ${sql.from}
  UNION ALL SELECT * FROM earlier_period),
earlier AS (${samples} AND time < ${sql.from} ORDER BY time DESC LIMIT 1),
pieces AS (
  SELECT ${sql.milliseconds('first_time')} AS begins, ${sql.milliseconds('last_time')} AS ends, count AS readings,
    min AS low, mean AS average, max AS high, last AS final_value, number_micros / 1000.0 AS weight,
    CASE WHEN state = ${HOLDS_A_NUMBER} THEN 1 ELSE 0 END AS holds
  FROM periods
  UNION ALL SELECT ${ms}, ${ms}, 1, value, value, value, value, 0.0, 1
  FROM (${samples} AND ${inRange(sql)} UNION ALL SELECT time, value FROM earlier) AS numbers
  UNION ALL SELECT ${ms}, ${ms}, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0 FROM events
  WHERE ${isOwnEvent(sql)} AND kind IN (${BAD_KINDS}, 'gap') AND ${inRange(sql)} AND ${isAfter(sql, 'periods')})`;
}

/**
 * Defines `intervals`. The mean is drawn from an interval's first sample up to the next reading, so each value weighs as
 * long as it holds. A value before a pause has no weight, because it is drawn as a step of its own.
 */
export const withIntervals = (sql: Flavour, sensor: string) => `${withPieces(sql, sensor)},
spaced AS (SELECT *, ${sql.lag('begins')} OVER (ORDER BY begins DESC) - ends AS pause FROM pieces),
weighed AS (SELECT *, CASE WHEN pause <= $__interval_ms THEN pause * holds ELSE 0 END AS held_ms FROM spaced),
intervals AS (
  SELECT min(begins) AS first_ms, max(ends) AS last_ms, min(low) AS lowest, max(high) AS highest,
    coalesce(sum(average * weight + final_value * held_ms) / nullif(sum(weight + held_ms), 0), avg(average)) AS middle,
    ${sql.latest('final_value', 'ends')} AS closing
  FROM weighed WHERE readings > 0
  ${byInterval(sql, 'ends')})`;

/** The times at which a summary ends on something other than a number. */
export const endsOfNumbers = `SELECT last_time AS time FROM periods WHERE state <> ${HOLDS_A_NUMBER}`;
