import { DATASOURCE_UID } from '../dialect';

/** What differs between the SQL databases. Times are reckoned in Unix milliseconds. */
export interface Flavour {
  datasource: { type: string; uid: string };
  model(rawSql: string, isSeries: boolean): Record<string, unknown>;
  catalog: string;
  /** A table whose rows are replaced, with only the newest version of each. */
  merged(table: string): string;
  among: string;
  from: string;
  to: string;
  /** The text of a variable. Percent-encoding leaves no quote, backslash or `$` for SQL or Grafana's macros to act on. */
  text(variable: string): string;
  number(variable: string): string;
  startsWith(text: string, start: string): string;
  /** Whatever the case of its letters. */
  contains(text: string, part: string): string;
  replace(text: string, regex: string, replacement: string): string;
  milliseconds(time: string): string;
  time(milliseconds: string): string;
  /** The time with which a gap's text starts. */
  gapEnd: string;
  divide(whole: string, divisor: string): string;
  range(first: string, last: string): string;
  nullable(value: string): string;
  lag(value: string): string;
  /** Aggregates: the value in the row with the least or greatest key. */
  earliest(value: string, key: string): string;
  latest(value: string, key: string): string;
  /** The last sample before the range, of each sensor in `found`. */
  samplesBefore: string;
}

export const clickHouse: Flavour = {
  datasource: { type: 'grafana-clickhouse-datasource', uid: DATASOURCE_UID },
  model: (rawSql, isSeries) => ({
    editorType: 'sql',
    pluginVersion: '4.20.0',
    queryType: isSeries ? 'timeseries' : 'table',
    format: isSeries ? 0 : 1,
    rawSql,
  }),
  catalog: 'sensors FINAL',
  merged: (table) => `${table} FINAL`,
  among: 'GLOBAL IN', // as shards need it
  from: '$__fromTime_ms',
  to: '$__toTime_ms',
  text: (variable) => `decodeURLComponent('\${${variable}:percentencode}')`,
  number: (variable) => `toFloat64(${clickHouse.text(variable)})`,
  startsWith: (text, start) => `startsWith(${text}, ${start})`,
  contains: (text, part) => `positionCaseInsensitiveUTF8(${text}, ${part}) > 0`,
  replace: (text, regex, replacement) => `replaceRegexpOne(${text}, '${regex}', '${replacement.replaceAll('\\', '\\\\')}')`,
  milliseconds: (time) => `toUnixTimestamp64Milli(${time})`,
  time: (milliseconds) => `fromUnixTimestamp64Milli(toInt64(assumeNotNull(${milliseconds})))`,
  gapEnd: "parseDateTime64BestEffortOrZero(splitByChar(' ', text)[1], 3)",
  divide: (whole, divisor) => `intDiv(${whole}, ${divisor})`,
  range: (first, last) => `arrayJoin(range(${first}, ${last} + 1))`,
  nullable: (value) => `toNullable(${value})`,
  lag: (value) => `lagInFrame(toNullable(${value}))`,
  earliest: (value, key) => `argMin(${value}, ${key})`,
  latest: (value, key) => `argMax(${value}, ${key})`,
  // ClickHouse reads all the rows that it looks back over, hence the limit.
  samplesBefore: `SELECT sensor_id, toUnixTimestamp64Milli(max(time)), argMax(value, time) FROM samples
  WHERE sensor_id GLOBAL IN (SELECT sensor_id FROM found) AND time < $__fromTime_ms AND time > $__fromTime_ms - INTERVAL 1 DAY
  GROUP BY sensor_id`,
};

export const postgres: Flavour = {
  datasource: { type: 'grafana-postgresql-datasource', uid: DATASOURCE_UID },
  model: (rawSql, isSeries) => ({ editorMode: 'code', rawQuery: true, format: isSeries ? 'time_series' : 'table', rawSql }),
  catalog: 'sensors',
  merged: (table) => table,
  among: 'IN',
  from: '$__timeFrom()::timestamptz',
  to: '$__timeTo()::timestamptz',
  // PostgreSQL cannot decode a URL, so each %XX becomes the Latin-1 character that has this byte.
  text: (variable) =>
    `(SELECT convert_from(convert_to(unistr(replace('\${${variable}:percentencode}', '%', '\\00')), 'LATIN1'), 'UTF8'))`,
  number: (variable) => `${postgres.text(variable)}::float8`,
  startsWith: (text, start) => `starts_with(${text}, ${start})`,
  contains: (text, part) => `strpos(lower(${text}), lower(${part})) > 0`,
  replace: (text, regex, replacement) => `regexp_replace(${text}, '${regex}', '${replacement}')`,
  milliseconds: (time) => `floor(extract(epoch FROM ${time}) * 1000)::bigint`,
  time: (milliseconds) => `to_timestamp((${milliseconds}) / 1000.0)`,
  gapEnd: "substring(text, '^[0-9-]+T[0-9:.]+Z')::timestamptz",
  divide: (whole, divisor) => `${whole} / ${divisor}`,
  range: (first, last) => `generate_series(${first}, ${last})`,
  nullable: (value) => value,
  lag: (value) => `lag(${value})`,
  earliest: (value, key) => `(min(ARRAY[${key}, ${value}]))[2]`,
  latest: (value, key) => `(max(ARRAY[${key}, ${value}]))[2]`,
  samplesBefore: `SELECT sensor_id, floor(extract(epoch FROM time) * 1000)::bigint, value FROM found, LATERAL (
    SELECT time, value FROM samples WHERE sensor_id = found.sensor_id AND time < $__timeFrom()
    ORDER BY time DESC LIMIT 1) AS earlier`,
};
