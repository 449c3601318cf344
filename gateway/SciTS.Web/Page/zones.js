// Times as a zone's clocks show them. A wall time is that reading, counted as if it were UTC.
import { iso } from "./format.js";

const [SECOND, MINUTE, HOUR, DAY] = [1e6, 60e6, 3_600e6, 86_400e6];
const MONTH = 30.44 * DAY;

const STEPS = [
  ...[1, 10, 100, 1e3, 1e4, 1e5].flatMap(unit => [unit, 2 * unit, 5 * unit]),
  ...[SECOND, MINUTE].flatMap(unit => [1, 2, 5, 10, 15, 30].map(count => count * unit)),
  ...[1, 2, 3, 6, 12].map(hours => hours * HOUR),
  ...[1, 2, 7, 14].map(days => days * DAY),
  ...[1, 2, 3, 6, 12, 24, 60, 120, 240, 600].map(months => months * MONTH),
];

/** @type {Map<string, Intl.DateTimeFormat>} */
const formats = new Map();

export const LOCAL_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * Throws if the browser does not know the zone.
 * @param {number} time
 * @param {string} zone
 */
function offsetAt(time, zone) {
  const format = formats.get(zone) ?? new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" });
  formats.set(zone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time / 1000)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * HOUR + Number(minutes) * MINUTE);
}

/** @type {(wall: number, zone: string) => number} */
const timeOf = (wall, zone) => wall - offsetAt(wall - offsetAt(wall, zone), zone);

/** @type {(time: number, zone: string) => string} With the decimals that it needs. */
export const clockText = (time, zone) =>
  iso(Math.max(0, time + offsetAt(time, zone))).replace("T", " ").replace(/0+$/, "").replace(/\.$/, "");

/**
 * Round times of the zone, each with its label. A second line gives the date or the year where that changes.
 * @param {Span} range
 * @param {string} zone
 * @param {number} most
 */
export function timeTicks(range, zone, most) {
  const step = STEPS.find(each => (range.to - range.from) / each <= most) ?? 600 * MONTH;
  let lastContext = "";
  return tickTimes(range, zone, step).filter(time => time >= range.from && time <= range.to).map(time => {
    const [label, context] = labelOf(time + offsetAt(time, zone), step);
    const isNews = context !== lastContext;
    lastContext = context;
    return { time, label, context: isNews ? context : "" };
  });
}

/** @type {(range: Span, zone: string, step: number) => number[]} */
function tickTimes({ from, to }, zone, step) {
  const offset = offsetAt(from, zone);
  const counts = Array.from({ length: Math.ceil((to - from) / step) + 2 }, (_, count) => count);
  if (step >= MONTH) {
    const [start, months] = [new Date((from + offset) / 1000), Math.round(step / MONTH)];
    const first = Math.floor((12 * start.getUTCFullYear() + start.getUTCMonth()) / months) * months;
    return counts.map(count => timeOf(1000 * Date.UTC(2000, first + count * months - 24_000), zone));
  }

  // Short steps go evenly through an hour that the clocks skip or repeat.
  const walls = counts.map(count => (Math.floor((from + offset) / step) + count) * step);
  return walls.map(wall => (step <= HOUR ? wall - offset : timeOf(wall, zone)));
}

/** @type {(wall: number, step: number) => [label: string, context: string]} */
function labelOf(wall, step) {
  const text = iso(wall);
  const month = new Date(wall / 1000).toLocaleString("en", { month: "short", timeZone: "UTC" });
  if (step >= 12 * MONTH) return [text.slice(0, 4), ""];
  if (step >= DAY) return [step >= MONTH ? month : `${Number(text.slice(8, 10))} ${month}`, text.slice(0, 4)];
  if (step >= SECOND) return [text.slice(11, step >= MINUTE ? 16 : 19), text.slice(0, 10)];
  return [text.slice(17, step >= 1e3 ? 23 : 26), text.slice(0, 16).replace("T", " ")];
}
