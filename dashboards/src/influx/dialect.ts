import { Dialect, MOST_CHOICES, MOST_EVENTS, Measure, target } from '../dialect';
import { Catalog, IS_ALARM_OR_CLEAR, STANDING_ALARMS, datasource, nameMatches, variableQuery } from './catalog';
import { NAMES, named, sortedByTime, splitByName, without } from './steps';
import { Entry, idPattern, matching, nameTemplate } from './watched';

const BY_INTERVAL = 'GROUP BY time($__interval)';
const UP_TO_END = 'time <= ${__to}ms';

const series = (refId: string, query: string, alias = refId) =>
  target({ refId, datasource, rawQuery: true, resultFormat: 'time_series', alias, query });

const table = (refId: string, query: string) => target({ refId, datasource, rawQuery: true, resultFormat: 'table', query });

const names = (ids: string) => table(NAMES, `SELECT "name" FROM sensors WHERE ${ids} GROUP BY sensor_id`);

/** A SELECT that lacks only its GROUP BY. The step on which a counter restarts is left out. */
function measured(measure: Measure, ids: string): string {
  const samples = `FROM samples WHERE ${ids} AND $timeFilter`;
  const ofSteps = (aggregate: string, step: string) =>
    `SELECT ${aggregate}(step) AS value FROM (SELECT ${step} AS step ${samples} GROUP BY sensor_id) WHERE $timeFilter`;
  switch (measure) {
    case 'increase':
      return ofSteps('sum', 'non_negative_difference(value)');
    case 'rate':
      return ofSteps('mean', 'non_negative_derivative(value, 1s)');
    case 'growth':
      return `SELECT last(value) - first(value) AS value ${samples}`;
    case 'down':
      return `SELECT 1 - last(value) AS value ${samples}`;
    default:
      return `SELECT ${measure}(value) AS value ${samples}`;
  }
}

/** InfluxQL cannot reckon with times, so this counts the samples of three half minutes. A rule takes the last point. */
const silence = (ids: string) =>
  `SELECT 0.1 - moving_average(count(value), 3) AS value FROM samples WHERE ${ids} AND $timeFilter ` +
  'GROUP BY time(30s), sensor_id fill(0)';

/** @param listed The sensors that alert rules can watch. */
export function influxDialect(listed: Entry[]): Dialect {
  const catalog = new Catalog();
  return {
    datasource,

    series: (measure, sensor, name) =>
      ({ targets: [series(name, `${measured(measure, catalog.ids(sensor))} ${BY_INTERVAL} fill(null)`)] }),
    seriesByName: (measure, sensors) => ({
      targets: [
        table('A', `${measured(measure, catalog.ids(sensors))} ${BY_INTERVAL}, sensor_id fill(null)`),
        names(catalog.ids(sensors)),
      ],
      transformations: [...named, splitByName],
    }),
    total: (measure, sensors) => ({
      targets: [series('A', `SELECT sum(value) FROM (${measured(measure, catalog.ids(sensors))} GROUP BY sensor_id)`, 'value')],
    }),

    // InfluxQL cannot end a held value at a gap, so it holds none.
    band(sensor, columns) {
      const lines =
        columns.map(({ name, of, less }) => `${of}(value)${less ? ` - (\${${less}:percentencode})` : ''} AS "${name}"`);
      const query =
        `SELECT ${lines.join(', ')} FROM samples WHERE ${catalog.id(sensor)} AND $timeFilter ${BY_INTERVAL} fill(null)`;
      return { targets: [series(sensor, query, '$col')] };
    },
    latest: (sensor) =>
      ({ targets: [series('A', `SELECT last(value) FROM samples WHERE ${catalog.id(sensor)} AND ${UP_TO_END}`, 'value')] }),
    difference(sensor, subtracted) {
      const values = (of: string, column: string) => `(SELECT value AS ${column} FROM samples WHERE ${catalog.id(of)})`;
      const both = `FROM ${values(sensor, 'a')}, ${values(subtracted, 'b')}`;
      const query = `SELECT mean(a) - mean(b) ${both} WHERE $timeFilter ${BY_INTERVAL} fill(null)`;
      return { targets: [series('A', query, 'Difference')] };
    },
    eventCounts: (sensor, kind, name) => ({
      targets: [series(
        name,
        `SELECT count("status") FROM events WHERE ${catalog.ownEvents(sensor)} AND kind = '${kind}' ` +
        `AND $timeFilter ${BY_INTERVAL} fill(none)`)],
    }),
    events: (sensor) => ({
      targets: [table('A', `SELECT kind, text FROM events WHERE ${catalog.ownEvents(sensor)} AND $timeFilter ` +
        `ORDER BY time DESC LIMIT ${MOST_EVENTS}`)],
    }),
    alarmStates: (sensor, condition, name) => ({
      targets: [table(
        name,
        `SELECT kind AS "${name}", "status" FROM events WHERE ${catalog.id(sensor)} AND ${IS_ALARM_OR_CLEAR} ` +
        `AND text =~ /^${condition} / ` +
        `AND ${UP_TO_END} ORDER BY time DESC LIMIT ${MOST_EVENTS}`)],
      transformations: [without('status'), sortedByTime],
    }),
    standingAlarms: () => ({
      targets: [table('A', `SELECT text ${STANDING_ALARMS} GROUP BY sensor_id`), names(catalog.alarmed())],
      transformations: named,
    }),

    names: (sensors) => variableQuery(`SELECT "name" FROM sensors WHERE ${catalog.matching(sensors)}`),
    search: (box) => variableQuery(`SELECT "name" FROM sensors WHERE "name" =~ /(?i)(\${${box}:regex})/ LIMIT ${MOST_CHOICES}`),
    unit: (sensor) => variableQuery(`SELECT unit FROM sensors WHERE ${catalog.id(sensor)}`),
    helpers: () => catalog.helpers(),

    watch(measure, sensors) {
      const watched = matching(listed, sensors);
      const ids = `sensor_id =~ ${idPattern(watched)}`;
      const query = measure === 'silent' ? silence(ids) : `${measured(measure, ids)} GROUP BY sensor_id`;
      return { target: series('A', query, '$tag_sensor_id'), nameTemplate: nameTemplate(watched) };
    },
    unwatched: (sensors) => series(
      'A',
      `SELECT count("name") FROM sensors WHERE ${nameMatches(sensors.map(({ pattern }) => pattern))} ` +
      `AND sensor_id !~ ${idPattern(matching(listed, sensors))}`),
  };
}
