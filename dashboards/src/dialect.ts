import type { Builder, Dataquery } from '@grafana/grafana-foundation-sdk/cog';
import type { DataSourceRef } from '@grafana/grafana-foundation-sdk/common';
import type { DataTransformerConfig, QueryVariableBuilder } from '@grafana/grafana-foundation-sdk/dashboard';
import type { Sensors } from './sensors';

/** What becomes of one sensor's samples in a stretch of time. `increase` and `rate` are for counters, which may restart. */
export type Measure = 'increase' | 'rate' | 'mean' | 'min' | 'max' | 'last' | 'growth' | 'down';

/** `silent` is above 0 for a sensor whose samples stopped over a minute before the end. */
export type Watched = Measure | 'silent';

export type Target = Builder<Dataquery>;
export type VariableQuery = string | Record<string, string>;

/** The queries behind one thing on a panel, and the steps that Grafana must add to them. */
export interface Feed {
  targets: Target[];
  transformations?: DataTransformerConfig[];
}

/** A line of a sensor's plot: a statistic of each interval, less an optional number that a variable holds. */
export interface Column {
  name: string;
  of: 'min' | 'mean' | 'max';
  less?: string;
}

/** The questions that the dashboards ask, as one database's query language puts them. A `sensor` is a variable's name. */
export interface Dialect {
  readonly datasource: DataSourceRef;

  /** One sensor over time. An interval without samples is null. */
  series(measure: Measure, sensor: Sensors, name: string): Feed;
  /** The same for several sensors, each with the label `name`. */
  seriesByName(measure: Measure, sensors: Sensors): Feed;
  /** One number: the sum over the sensors, for the whole time range. */
  total(measure: Measure, sensors: Sensors): Feed;

  /** Steps that are null during a gap and after a bad value. */
  band(sensor: string, columns: Column[]): Feed;
  /** The last good value up to the end of the range. */
  latest(sensor: string): Feed;
  /** Of their means. InfluxQL has it only for the intervals in which both have samples. */
  difference(sensor: string, subtracted: string): Feed;
  /** The sensor's events of a kind in each interval. Its source's gaps count as its own. */
  eventCounts(sensor: string, kind: string, name: string): Feed;
  events(sensor: string): Feed;
  /** The words `alarm` and `clear` over time, for the alarms of that condition. */
  alarmStates(sensor: string, condition: string, name: string): Feed;
  standingAlarms(): Feed;

  names(sensors: Sensors): VariableQuery;
  /** The names that contain the text of a variable. */
  search(box: string): VariableQuery;
  unit(sensor: string): VariableQuery;
  /** The hidden variables that the queries made so far rely on. */
  helpers(): QueryVariableBuilder[];

  /** One number for each sensor, and a template that gives that sensor's name in an alert's text. */
  watch(measure: Watched, sensors: Sensors[]): { target: Target; nameTemplate: string };
  /** The number of such sensors that `watch` overlooks, where it can overlook any. */
  unwatched?(sensors: Sensors[]): Target;
}

export const DATASOURCE_UID = 'scits';
export const MOST_CHOICES = 500;
export const MOST_EVENTS = 1000;
export const STANDING_ALARM_DAYS = 30;

/** The first word of an alarm's text. */
export const CONDITIONS = ['lowlow', 'low', 'high', 'highhigh', 'rate', 'frozen', 'stale'];

/** The SDK has no builders for these data sources. */
export function target(model: Record<string, unknown>): Target {
  return { build: () => ({ ...model, _implementsDataqueryVariant() {} }) };
}
