import { Dialect, Feed, MOST_CHOICES, target } from '../dialect';
import { band, difference } from './band';
import { nameMatches } from './clauses';
import * as figures from './figures';
import type { Flavour } from './flavour';
import * as single from './sensor';

export function sqlDialect(sql: Flavour): Dialect {
  const query = (refId: string, text: string, isSeries: boolean) =>
    target({ refId, datasource: sql.datasource, ...sql.model(text, isSeries) });
  const series = (refId: string, text: string): Feed => ({ targets: [query(refId, text, true)] });
  const table = (refId: string, text: string): Feed => ({ targets: [query(refId, text, false)] });

  return {
    datasource: sql.datasource,

    series: (measure, sensor, name) => series(name, figures.series(sql, measure, sensor, name)),
    seriesByName: (measure, sensors) => series('A', figures.seriesByName(sql, measure, sensors)),
    total: (measure, sensors) => table('A', figures.total(sql, measure, sensors)),

    band: (sensor, columns) => series(sensor, band(sql, sensor, columns)),
    latest: (sensor) => series('A', single.latest(sql, sensor)),
    difference: (sensor, subtracted) => series('A', difference(sql, sensor, subtracted)),
    eventCounts: (sensor, kind, name) => series(name, single.eventCounts(sql, sensor, kind, name)),
    events: (sensor) => table('A', single.events(sql, sensor)),
    alarmStates: (sensor, condition, name) => table(name, single.alarmStates(sql, sensor, condition, name)),
    standingAlarms: () => table('A', single.standingAlarms(sql)),

    names: (sensors) => `SELECT name FROM ${sql.catalog} WHERE ${nameMatches(sql, sensors)}`,
    search: (box) =>
      `SELECT name FROM ${sql.catalog} WHERE ${sql.contains('name', sql.text(box))} ` +
      `ORDER BY length(name), name LIMIT ${MOST_CHOICES}`,
    unit: (sensor) => `SELECT unit FROM ${sql.catalog} WHERE name = ${sql.text(sensor)}`,
    helpers: () => [],

    watch: (measure, sensors) => ({
      target: query('A', figures.eachSensor(sql, measure, sensors), false),
      nameTemplate: '{{ index $labels "name" }}',
    }),
  };
}
