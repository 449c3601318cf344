// A sensor's value is stored when it changes. So it holds through a pause, and only events tell where it is unknown.
import type { Column } from '../dialect';
import { idIn, idOf, inRange, isOwnEvent, stepOf, withSensor } from './clauses';
import type { Flavour } from './flavour';

const STATISTICS = { min: 'lowest', mean: 'mean', max: 'highest' };

/** The roles of a mark, in the order in which those of one time apply. The first three say which value holds from then on. */
const [FIRST_SAMPLE, LAST_SAMPLE, BAD_VALUE, BOUNDARY] = [1, 2, 3, 4];

/**
 * Defines `marks`, the times at which the picture can change: an interval's first and last sample, a bad value, each
 * end of a gap, and the last time that the source was up. All that came before the range counts as one interval.
 */
function withMarks(sql: Flavour, sensor: string): string {
  const ms = sql.milliseconds('time');
  const byInterval = `GROUP BY CASE WHEN time < ${sql.from} THEN 0 ELSE ${stepOf(sql, ms)} END`;
  const samples = `SELECT time, value FROM samples WHERE sensor_id = ${idOf(sql, sensor)}`;
  const nothing = 'NULL, NULL, NULL, NULL';
  return `${withSensor(sql, sensor)},
earlier AS (${samples} AND time < ${sql.from} ORDER BY time DESC LIMIT 1),
intervals AS (
  SELECT ${sql.milliseconds('min(time)')} AS first_ms, ${sql.milliseconds('max(time)')} AS last_ms,
    min(value) AS lowest, avg(value) AS mean, max(value) AS highest, ${sql.latest('value', ms)} AS closing
  FROM (${samples} AND ${inRange(sql)} UNION ALL SELECT time, value FROM earlier) AS readings
  ${byInterval}),
gaps AS (
  SELECT ${sql.milliseconds('min(time)')} AS start_ms, ${sql.milliseconds(`max(${sql.gapEnd})`)} AS end_ms FROM events
  WHERE ${isOwnEvent(sql)} AND kind = 'gap' AND time <= ${sql.to}
  ${byInterval}),
sides AS (SELECT ${sql.range('1', '2')} AS side),
marks AS (
  SELECT CASE WHEN side = 1 THEN first_ms ELSE last_ms END AS ms,
    CASE WHEN side = 1 THEN ${FIRST_SAMPLE} ELSE ${LAST_SAMPLE} END AS role,
    lowest, mean, highest, closing, 0 AS gap_end
  FROM intervals CROSS JOIN sides
  UNION ALL SELECT ${sql.milliseconds('max(time)')}, ${BAD_VALUE}, ${nothing}, 0 FROM events
  WHERE ${idIn(sql, 'own')} AND kind IN ('bad', 'uncertain', 'nonfinite') AND time <= ${sql.to}
  ${byInterval}
  UNION ALL SELECT CASE WHEN side = 1 THEN start_ms + 1 ELSE end_ms END, ${BOUNDARY}, ${nothing}, end_ms
    FROM gaps CROSS JOIN sides
  UNION ALL SELECT ${sql.milliseconds('max(time)')}, ${BOUNDARY}, ${nothing}, 0 FROM samples
  WHERE ${idIn(sql, 'up')} AND value = 1 AND ${inRange(sql)} HAVING count(*) > 0)`;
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
