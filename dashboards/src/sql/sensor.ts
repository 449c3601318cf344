// Queries on any one sensor, and on alarms.
import { MOST_EVENTS, STANDING_ALARM_DAYS } from '../dialect';
import { idOf, inRange, isOwnEvent, startOf, stepOf, withSensor } from './clauses';
import type { Flavour } from './flavour';

export const latest = (sql: Flavour, sensor: string) =>
  `SELECT time, value FROM samples WHERE sensor_id = ${idOf(sql, sensor)} AND time <= ${sql.to} ORDER BY time DESC LIMIT 1`;

export const eventCounts = (sql: Flavour, sensor: string, kind: string, name: string) => `${withSensor(sql, sensor)},
counts AS (
  SELECT ${stepOf(sql, sql.milliseconds('time'))} AS step, count(*) AS number FROM events
  WHERE ${isOwnEvent(sql)} AND kind = '${kind}' AND ${inRange(sql)} GROUP BY 1)
SELECT ${startOf(sql, 'step')} AS time, number AS "${name}" FROM counts ORDER BY step`;

export const events = (sql: Flavour, sensor: string) => `${withSensor(sql, sensor)}
SELECT time, kind, text FROM events WHERE ${isOwnEvent(sql)} AND ${inRange(sql)} ORDER BY time DESC LIMIT ${MOST_EVENTS}`;

export const alarmStates = (sql: Flavour, sensor: string, condition: string, name: string) =>
  `SELECT time, kind AS "${name}" FROM (
  SELECT time, kind FROM events
  WHERE sensor_id = ${idOf(sql, sensor)} AND kind IN ('alarm', 'clear') AND text LIKE '${condition} %' AND time <= ${sql.to}
  ORDER BY time DESC LIMIT ${MOST_EVENTS}) AS newest
ORDER BY time`;

export const standingAlarms = (sql: Flavour) => `WITH
ranked AS (
  SELECT time, sensor_id AS id, kind, text,
    row_number() OVER (PARTITION BY sensor_id, left(text, position(' ' IN text)) ORDER BY time DESC) AS age
  FROM events WHERE kind IN ('alarm', 'clear') AND time <= ${sql.to} AND time > ${sql.to} - INTERVAL '${STANDING_ALARM_DAYS} day')
SELECT time, name, text FROM ranked JOIN (SELECT sensor_id, name FROM ${sql.catalog}) AS named ON id = sensor_id
WHERE age = 1 AND kind = 'alarm' ORDER BY time DESC LIMIT ${MOST_EVENTS}`;
