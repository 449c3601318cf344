import { Sensors, sources } from '../sensors';
import type { Flavour } from './flavour';

export const inRange = (sql: Flavour) => `time >= ${sql.from} AND time <= ${sql.to}`;

/** The number of the panel's interval into which a time falls. */
export const stepOf = (sql: Flavour, milliseconds: string) => sql.divide(milliseconds, '$__interval_ms');

export const startOf = (sql: Flavour, step: string) => sql.time(`${step} * $__interval_ms`);

export const idIn = (sql: Flavour, table: string) => `sensor_id ${sql.among} (SELECT sensor_id FROM ${table})`;

export function nameMatches(sql: Flavour, { pattern, owner }: Sensors): string {
  const like = pattern.replaceAll('*', '%');
  if (owner === undefined) {
    return `name LIKE '${like}'`;
  }

  const start = `${sql.text(owner)} || '${pattern.split('*')[0]}'`;
  return like === pattern ? `name = ${start}` : `name LIKE '%${like}' AND ${sql.startsWith('name', start)}`;
}

export const idOf = (sql: Flavour, sensor: string) =>
  `(SELECT sensor_id FROM ${sql.catalog} WHERE name = ${sql.text(sensor)} LIMIT 1)`;

/** Defines `own`, the sensor, and `up`, the sensor under which the gaps of its whole source are recorded. */
export const withSensor = (sql: Flavour, sensor: string) => `WITH
own AS (SELECT sensor_id, source FROM ${sql.catalog} WHERE name = ${sql.text(sensor)}),
up AS (SELECT sensor_id FROM ${sql.catalog}
  WHERE ${nameMatches(sql, sources('up'))} AND source ${sql.among} (SELECT source FROM own))`;

export const OWN_OR_UP = '(SELECT sensor_id FROM own UNION ALL SELECT sensor_id FROM up) AS either';

export const isOwnEvent = (sql: Flavour) => `${idIn(sql, OWN_OR_UP)} AND (kind = 'gap' OR ${idIn(sql, 'own')})`;
