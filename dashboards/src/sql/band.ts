// A sensor's value is stored when it changes. So it holds through a pause, and only events tell where it is unknown.
import type { Column } from '../dialect';
import { idIn, inRange, isOwnEvent, OWN_OR_UP } from './clauses';
import type { Flavour } from './flavour';
import { BAD_KINDS, byInterval, endsOfNumbers, isAfter, summaryRows, withIntervals } from './intervals';

const STATISTICS = { min: 'lowest', mean: 'middle', max: 'highest' };

/** The roles of a mark, in the order in which those of one time apply. The first three say which value holds from then on. */
const [FIRST_SAMPLE, LAST_SAMPLE, BAD_VALUE, BOUNDARY] = [1, 2, 3, 4];

/** The kind of row in `summary_spans` that keeps a gap after retention has removed its event. */
const COPY_OF_GAP = 1;

/**
 * Defines `marks`, the times at which the picture can change: an interval's first and last sample, a bad value, each
 * end of a gap, and the last time that the source was up.
 */
function withMarks(sql: Flavour, sensor: string): string {
  const perInterval = byInterval(sql, sql.milliseconds('time'));
  const nothing = 'NULL, NULL, NULL, NULL';
  return `${withIntervals(sql, sensor)},
gaps AS (
  SELECT ${sql.milliseconds('min(time)')} AS start_ms, max(until_ms) AS end_ms FROM (
    SELECT time, ${sql.milliseconds(sql.gapEnd)} AS until_ms FROM events
    WHERE ${isOwnEvent(sql)} AND kind = 'gap' AND time <= ${sql.to}
    UNION ALL SELECT time, ${sql.milliseconds('until')} FROM ${sql.merged('summary_spans')}
    WHERE ${idIn(sql, OWN_OR_UP)} AND kind = ${COPY_OF_GAP} AND time <= ${sql.to}) AS recorded
  ${perInterval}),
up_periods AS (SELECT last_time FROM ${summaryRows(sql)} AND ${idIn(sql, 'up')} AND time >= ${sql.from} AND max = 1),
sides AS (SELECT ${sql.range('1', '2')} AS side),
marks AS (
  SELECT CASE WHEN side = 1 THEN first_ms ELSE last_ms END AS ms,
    CASE WHEN side = 1 THEN ${FIRST_SAMPLE} ELSE ${LAST_SAMPLE} END AS role,
    lowest, middle, highest, closing, 0 AS gap_end
  FROM intervals CROSS JOIN sides
  UNION ALL SELECT ${sql.milliseconds('max(time)')}, ${BAD_VALUE}, ${nothing}, 0 FROM (
    SELECT time FROM events WHERE ${idIn(sql, 'own')} AND kind IN (${BAD_KINDS}) AND time <= ${sql.to}
    UNION ALL ${endsOfNumbers}) AS bad
  ${perInterval}
  UNION ALL SELECT CASE WHEN side = 1 THEN start_ms + 1 ELSE end_ms END, ${BOUNDARY}, ${nothing}, end_ms
    FROM gaps CROSS JOIN sides
  UNION ALL SELECT ${sql.milliseconds(`least(max(time), ${sql.to})`)}, ${BOUNDARY}, ${nothing}, 0 FROM (
    SELECT time FROM samples WHERE ${idIn(sql, 'up')} AND value = 1 AND ${inRange(sql)} AND ${isAfter(sql, 'up_periods')}
    UNION ALL SELECT last_time FROM up_periods) AS heard
  HAVING count(*) > 0)`;
}

/**
 * A first sample shows its interval's statistics. Any other mark shows the value that holds, or null inside a gap.
 * A source's gap starts a little early, so samples may lie inside it. A last sample is needed only before a pause.
 */
export function band(sql: Flavour, sensor: string, columns: Column[]): string {
  const from = sql.milliseconds(sql.from);
  const lines = columns.map(({ name, of, less }) =>
    `CASE WHEN role = ${FIRST_SAMPLE} THEN ${STATISTICS[of]} WHEN ms >= unseen_until THEN held END` +
    `${less ? ` - ${sql.number(less)}` : ''} AS "${name}"`);
  return `${withMarks(sql, sensor)},
ordered AS (
  SELECT *, max(gap_end) OVER so_far AS unseen_until, sum(CASE WHEN role = ${BOUNDARY} THEN 0 ELSE 1 END) OVER so_far AS spell,
    ${sql.lag('ms')} OVER (ORDER BY ms DESC, role DESC) AS next_ms
  FROM marks WHERE ms <= ${sql.milliseconds(sql.to)} WINDOW so_far AS (ORDER BY ms, role)),
filled AS (SELECT *, max(closing) OVER (PARTITION BY spell) AS held FROM ordered)
SELECT ${sql.time(`greatest(CASE WHEN role = ${LAST_SAMPLE} THEN ms + 1 ELSE ms END, ${from})`)} AS time,
  ${lines.join(',\n  ')}
FROM filled
WHERE next_ms IS NULL
  OR CASE WHEN ms < ${from} THEN next_ms > ${from} ELSE role <> ${LAST_SAMPLE} OR next_ms > ms + $__interval_ms END
ORDER BY ms, role`;
}

/** The one sensor's line of means less the other's. It has a step wherever either has, and ends where the shorter ends. */
export function difference(sql: Flavour, sensor: string, subtracted: string): string {
  const line = (of: string, side: number) =>
    `SELECT time, ${side} AS line, level FROM (\n${band(sql, of, [{ name: 'level', of: 'mean' }])}) AS steps`;
  const ofLine = (side: number, value: string) => `CASE WHEN line = ${side} THEN ${value} END`;
  const held = (side: number) => `max(${ofLine(side, 'level')}) OVER (PARTITION BY step${side})`;
  const end = (side: number) => `max(${ofLine(side, 'time')}) OVER ()`;
  return `SELECT DISTINCT time, apart AS "Difference" FROM (
SELECT time, ${held(1)} - ${held(2)} AS apart,
  least(${end(1)}, ${end(2)}) AS shared_end FROM (
SELECT *, count(${ofLine(1, '1')}) OVER (ORDER BY time) AS step1, count(${ofLine(2, '1')}) OVER (ORDER BY time) AS step2 FROM (
${line(sensor, 1)}
UNION ALL ${line(subtracted, 2)}) AS lines) AS numbered) AS subtracted
WHERE time <= shared_end ORDER BY time`;
}
