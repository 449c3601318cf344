// Asks /api/v1 for all that a trend shows.
import { instant, MOST_SENSORS } from "./address.js";
import { micros, whole } from "./format.js";
import { read } from "./gateway.js";

const MOST_EVENTS = 2_000;
const BAD_KINDS = ["bad", "uncertain", "nonfinite"];

/** @type {Record<string, number>} Months and years are whole weeks, so that weekdays line up. */
const HOURS_EARLIER = { "1h": 1, "8h": 8, "1d": 24, "1w": 168, "4w": 672, "52w": 8_736 };

/** @param {Question} question */
export const shiftOf = ({ earlier }) => (HOURS_EARLIER[earlier] ?? 0) * 3_600e6;

/**
 * The parameters of a route that asks about these sensors.
 * @param {Question} question
 * @param {Record<string, string>} more
 */
export const about = ({ sensors, database }, more = {}) =>
  [...sensors.map(name => ["sensors", name]), ...Object.entries({ ...(database && { database }), ...more })];

/** @type {(range: Span, shift?: number) => { from: string, to: string }} */
export const within = ({ from, to }, shift = 0) =>
  ({ from: instant(Math.max(0, from - shift)), to: instant(Math.max(1, to - shift)) });

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 * @returns {Promise<SensorRow[]>}
 */
export async function readSensors(question, signal) {
  /** @type {Answer<SensorRow>} */
  const { rows, more } = await read("sensors", about(question, { limit: `${MOST_SENSORS}` }), signal);
  if (more) throw new Error(`A trend shows up to ${MOST_SENSORS} sensors. Remove some.`);
  const twin = rows.find((row, index) => rows.findIndex(({ name }) => name === row.name) < index);
  if (twin) throw new Error(`Two sensors are called ${twin.name}, and a trend cannot tell them apart. Rename one.`);
  return rows;
}

/**
 * From the first to the last moment at which any of the sensors has data. Null if none has any.
 * @param {Question} question
 * @param {AbortSignal | null} signal
 * @returns {Promise<Span | null>}
 */
export async function readExtent(question, signal) {
  /** @type {Answer<{ from: string | null, to: string | null }>} */
  const { rows } = await read("extent", about(question), signal);
  const times = rows.flatMap(({ from, to }) => (from === null || to === null ? [] : [micros(from), micros(to)]));
  return times.length > 0 ? { from: Math.min(...times), to: Math.max(...times) } : null;
}

/**
 * @param {Question} question
 * @param {SensorRow[]} sensors
 * @param {number} points
 * @param {AbortSignal} signal
 * @returns {Promise<Trend>}
 */
export async function readTrend(question, sensors, points, signal) {
  const extent = question.from === "all" ? await readExtent(question, signal) : undefined;
  const from = extent ? instant(extent.from) : extent === null ? "-1h" : question.from;
  const common = { function: "min,mean,max,last,count,known", timezone: question.zone };
  /** @type {TrendAnswer} */
  const answer = await read("trend", about(question, { ...common, from, to: question.to, points: `${points}` }), signal);
  const range = { from: micros(answer.from), to: micros(answer.to) };
  const shift = shiftOf(question);
  /** @type {TrendAnswer | null} */
  const earlier = shift === 0
    ? null
    : await read("trend", about(question, { ...common, ...within(range, shift), interval: answer.interval }), signal);
  return {
    question,
    range,
    interval: answer.interval,
    notes: [...new Set([...answer.notes, ...(earlier?.notes ?? [])])],
    series: sensors.map(sensor => ({
      sensor,
      buckets: bucketsOf(answer, sensor, range, 0),
      earlier: earlier ? bucketsOf(earlier, sensor, range, shift) : [],
    })),
  };
}

/** @type {(answer: TrendAnswer, sensor: SensorRow, range: Span, shift: number) => Bucket[]} */
function bucketsOf(answer, sensor, range, shift) {
  const rows = answer.rows.filter(row => row.sensor === sensor.name);
  const starts = rows.map(row => Math.max(range.from, micros(row.time) + shift));
  return rows.map((row, index) => ({ ...row, from: starts[index] ?? range.from, to: starts[index + 1] ?? range.to }));
}

/**
 * Marks, alarms, gaps and bad quality. They come after the curves, which must not wait for them.
 * @param {Trend} trend
 * @param {AbortSignal} signal
 * @returns {Promise<Remarks>}
 */
export async function readRemarks(trend, signal) {
  const { question, range } = trend;
  const limited = { ...within(range), limit: `${MOST_EVENTS}` };
  /** @type {Answer<EventRow>} */
  const events = await read("events", about(question, { ...limited, kinds: `gap,${BAD_KINDS}`, standing: "true" }), signal);
  /** @type {Answer<PastAlarm>} */
  const alarms = await read("alarms", about(question, limited), signal);
  /** @type {Answer<{ sensor: string, unknown: string | null }>} */
  const atStart = await read("at", about(question, { time: limited.from }), signal);
  /** @type {Answer<{ name: string, from: string, to: string | null, text: string }>} */
  const marks = await read("marks", about({ ...question, sensors: [] }, within(range)), signal);

  /** @type {Period[]} */
  const periods = [
    ...marks.rows.map(({ name, from, to, text }) =>
      period("mark", name, [], micros(from), micros(to ?? from), text)),
    ...alarms.rows.map(({ sensor, since, until, text }) =>
      period("alarm", sensor, [sensor], micros(since), until === null ? range.to : micros(until), text)),
    ...atStart.rows.filter(({ unknown }) => BAD_KINDS.includes(unknown?.replace("_", "") ?? ""))
      .map(({ sensor }) => badPeriod(trend, sensor, range.from, "since before this range")),
    ...events.rows.map(row =>
      (row.kind === "gap" ? gapPeriod(trend, row) : badPeriod(trend, row.sensor, micros(row.time), row.text))),
  ];
  const cut =
    events.more || alarms.more ? [`Only ${whole(MOST_EVENTS)} events or alarms are drawn. Zoom in for the others.`] : [];
  return { periods, notes: [...cut, ...marks.notes] };
}

/** @type {(kind: Period["kind"], name: string, sensors: string[], from: number, to: number, text: string) => Period} */
const period = (kind, name, sensors, from, to, text) => ({ kind, name, sensors, from, to, text });

/** @type {(trend: Trend, row: EventRow) => Period} A gap that is stored under another name is that of a whole source. */
function gapPeriod({ series }, { sensor: holder, time, until, text }) {
  const struck = series.map(({ sensor }) => sensor)
    .filter(({ name, source }) => name === holder || holder.endsWith(`.source.${source}.up`));
  const name = struck.find(sensor => sensor.name === holder)?.name ?? `source ${struck[0]?.source}`;
  return period("gap", name, struck.map(sensor => sensor.name), micros(time), micros(until ?? time), text.replace(/^\S+ /, ""));
}

/** @type {(trend: Trend, name: string, from: number, text: string) => Period} It lasts until the next bucket with a value. */
function badPeriod({ series, range }, name, from, text) {
  const buckets = series.find(({ sensor }) => sensor.name === name)?.buckets ?? [];
  const next = buckets.find(bucket => bucket.from > from && bucket.last !== null);
  return period("bad", name, [name], from, next?.from ?? range.to, text);
}
