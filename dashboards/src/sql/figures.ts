// Queries on the figures that DAQ programs, Glances and the gateway publish at a steady pace.
import type { Measure, Watched } from '../dialect';
import { Sensors, labelOf, regexOf } from '../sensors';
import { idIn, inRange, nameMatches, startOf, stepOf } from './clauses';
import type { Flavour } from './flavour';

function aggregate(sql: Flavour, measure: Watched): string {
  const last = sql.latest('reading', 'ms');
  return {
    increase: 'coalesce(sum(rise), 0)',
    rate: 'sum(rise) * 1000 / nullif(sum(span), 0)',
    mean: 'avg(reading)',
    min: 'min(reading)',
    max: 'max(reading)',
    last,
    growth: `${last} - ${sql.earliest('reading', 'ms')}`,
    down: `1 - ${last}`,
    silent: `(${sql.milliseconds(sql.to)} - max(ms)) / 1000.0 - 60`,
  }[measure];
}

/** Defines `found` and `readings`. A counter that has fallen was restarted, so all of its new value is a rise. */
function withReadings(sql: Flavour, measure: Watched, sensors: Sensors[]): string {
  const found = `WITH
found AS (SELECT sensor_id, name AS sensor FROM ${sql.catalog}
  WHERE ${sensors.map((each) => nameMatches(sql, each)).join(' OR ')})`;
  const samples = `SELECT sensor_id, ${sql.milliseconds('time')} AS ms, value AS reading FROM samples
  WHERE ${idIn(sql, 'found')} AND ${inRange(sql)}`;
  if (measure !== 'increase' && measure !== 'rate') {
    return `${found},\nreadings AS (\n  ${samples})`;
  }

  return `${found},
counts AS (
  ${samples}
  UNION ALL
  ${sql.samplesBefore}),
pairs AS (
  SELECT sensor_id, ms, reading, ${sql.lag('reading')} OVER earlier AS previous, ms - ${sql.lag('ms')} OVER earlier AS span
  FROM counts WINDOW earlier AS (PARTITION BY sensor_id ORDER BY ms)),
readings AS (
  SELECT sensor_id, ms, span, CASE WHEN reading < previous THEN reading ELSE reading - previous END AS rise
  FROM pairs WHERE ms >= ${sql.milliseconds(sql.from)})`;
}

/** Gives every interval a row, so that Grafana draws no line across one without samples. */
function overTime(sql: Flavour, measure: Measure, sensors: Sensors, columns: string): string {
  const [first, last] = [stepOf(sql, sql.milliseconds(sql.from)), stepOf(sql, sql.milliseconds(sql.to))];
  return `${withReadings(sql, measure, [sensors])},
figures AS (
  SELECT sensor_id AS id, ${stepOf(sql, 'ms')} AS step, ${sql.nullable(aggregate(sql, measure))} AS figure
  FROM readings GROUP BY 1, 2),
grid AS (SELECT sensor_id, sensor, ${sql.range(first, last)} AS slot FROM found)
SELECT ${startOf(sql, 'slot')} AS time, ${columns}
FROM grid LEFT JOIN figures ON id = sensor_id AND step = slot
ORDER BY slot, sensor`;
}

export const series = (sql: Flavour, measure: Measure, sensor: Sensors, name: string) =>
  overTime(sql, measure, sensor, `figure AS "${name}"`);

export function seriesByName(sql: Flavour, measure: Measure, sensors: Sensors): string {
  const regex = `^${sensors.owner === undefined ? '' : '.*'}${regexOf(sensors.pattern)}$`;
  return overTime(sql, measure, sensors, `${sql.replace('sensor', regex, labelOf(sensors))} AS name, figure AS value`);
}

const withFigures = (sql: Flavour, measure: Watched, sensors: Sensors[]) => `${withReadings(sql, measure, sensors)},
figures AS (SELECT sensor_id AS id, ${aggregate(sql, measure)} AS figure FROM readings GROUP BY 1)`;

export const total = (sql: Flavour, measure: Measure, sensors: Sensors) =>
  `${withFigures(sql, measure, [sensors])}\nSELECT sum(figure) AS value FROM figures HAVING count(*) > 0`;

export const eachSensor = (sql: Flavour, measure: Watched, sensors: Sensors[]) =>
  `${withFigures(sql, measure, sensors)}\nSELECT sensor AS name, figure AS value FROM figures JOIN found ON id = sensor_id`;
