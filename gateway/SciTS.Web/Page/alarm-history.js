// What the database knows of past alarms, and of who answered them.
import { alarmLink } from "./address.js";
import { find, make, part, show } from "./dom.js";
import { duration, micros, moment, reasonOf, whole } from "./format.js";
import { read } from "./gateway.js";

const MOST_READ = 20_000;
const MOST_SHOWN = 100;
const MOST_FREQUENT = 10;
const FRESH_MS = 10_000;

/** @type {Record<string, string>} */
const ANSWERS = { acknowledge: "acknowledged", shelve: "shelved", unshelve: "unshelved" };

const span = find("history-span", HTMLSelectElement);
let reading = new AbortController();
let dueAt = 0;

export function startAlarmHistory() {
  span.addEventListener("change", readHistory);
}

/** An answer takes a moment to reach the database. */
export function expectAlarmHistoryToChange() {
  dueAt = Math.min(dueAt, performance.now() + 1500);
}

export function refreshAlarmHistory() {
  if (performance.now() >= dueAt) readHistory();
}

async function readHistory() {
  reading.abort();
  const { signal } = (reading = new AbortController());
  const began = performance.now();
  const range = { from: span.value, limit: `${MOST_READ}` };
  dueAt = Infinity;
  try {
    /** @type {Answer<PastAlarm>} */
    const alarms = await read("alarms", range, signal);
    /** @type {Answer<EventRow>} */
    const answers = await read("events", { ...range, kinds: Object.keys(ANSWERS).join() }, signal);
    showFrequent(alarms.rows);
    showHistory(alarms.rows, answers.rows);
    const cut = alarms.more || answers.more ? [`Only ${whole(MOST_READ)} entries are counted. Choose a shorter time.`] : [];
    show(part("history-problem"), [...cut, ...alarms.notes].join(" "));
  } catch (error) {
    if (signal.aborted) return;
    show(part("frequent"));
    show(part("history"));
    show(part("history-problem"), `The history cannot be read. ${reasonOf(error)}`);
  }

  // A slow database is asked less often.
  dueAt = performance.now() + Math.max(FRESH_MS, 10 * (performance.now() - began));
}

/** @param {PastAlarm[]} alarms */
function showFrequent(alarms) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  alarms.map(({ sensor, condition }) => `${sensor.replace(/^scits\.[^.]*\.health\./, "")}, ${condition}`)
    .forEach(name => counts.set(name, (counts.get(name) ?? 0) + 1));
  const first = [...counts].sort(([, a], [, b]) => b - a).slice(0, MOST_FREQUENT);
  const items = first.map(([name, count]) => make(
    "li",
    {},
    make("span", {}, name),
    make("b", {}, whole(count)),
    make("meter", { value: `${count}`, max: `${alarms.length}`, "aria-label": "Its share of all alarms" })));
  show(part("frequent"), ...(items.length > 0 ? items : [make("li", { class: "note" }, "None in this time.")]));
}

/**
 * @param {PastAlarm[]} alarms
 * @param {EventRow[]} answers
 */
function showHistory(alarms, answers) {
  const entries = [
    ...alarms.map(({ sensor, condition, since, until, text }) => ({
      time: micros(since),
      kind: until === null ? "standing" : `for ${duration(Math.max(micros(until) - micros(since), 1e6))}`,
      sensor: condition === "health"
        ? ""
        : make("a", alarmLink(sensor, micros(since), until === null ? null : micros(until)), sensor),
      text,
    })),
    ...answers.map(({ time, sensor, kind, text }) =>
      ({ time: micros(time), kind: ANSWERS[kind] ?? kind, sensor, text })),
  ].sort((a, b) => b.time - a.time);
  const items = entries.slice(0, MOST_SHOWN).map(({ time, kind, sensor, text }) =>
    make("li", {}, make("time", {}, moment(time)), make("b", {}, kind), make("p", {}, sensor, " ", text)));
  const rest = entries.length - MOST_SHOWN;
  if (rest > 0) items.push(make("li", { class: "note" }, `And ${whole(rest)} earlier.`));
  show(part("history"), ...(items.length > 0 ? items : [make("li", { class: "note" }, "None in this time.")]));
}
