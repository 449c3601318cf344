// The chosen sensor: its controls, its plot and its events.
import { choose, chosen, LIVE } from "./choice.js";
import { find, make, part, show } from "./dom.js";
import { duration, iso, moment, reasonOf } from "./format.js";
import { ask } from "./gateway.js";
import { drawPlot } from "./plot.js";

const END_OF_TIME = Date.UTC(2200, 0) * 1000;
const SHORTEST_PAUSE_MS = 2000;

const canvas = part("plot");
const from = find("from", HTMLInputElement);
const to = find("to", HTMLInputElement);
const database = find("database", HTMLSelectElement);
const spans = part("spans").querySelectorAll("button");

/** @type {Plot | undefined} */
let shown;
let following = new AbortController();
let isDragging = false;
let queryMs = 0;

export function startViewer() {
  spans.forEach(button => button.addEventListener("click", () => choose({ from: button.value, to: "now" })));
  from.addEventListener("change", () => choose({ from: from.value.trim() }));
  to.addEventListener("change", () => choose({ from: from.value.trim(), to: to.value.trim() }));
  database.addEventListener("change", () => choose({ database: database.value }));
  part("zoom-out").addEventListener("click", zoomOut);
  part("download").addEventListener("click", () => download().catch(error => alert(reasonOf(error))));
  canvas.addEventListener("pointerdown", () => (isDragging = true));
  ["pointerup", "pointercancel"].forEach(name => addEventListener(name, () => (isDragging = false)));
  addEventListener("hashchange", () => {
    follow();
    part("viewer").scrollIntoView({ block: "nearest" });
  });
  follow();
}

/** @param {string[]} names */
export function offerDatabases(names) {
  show(database, ...names.map(name => make("option", {}, name)));
  database.hidden = names.length < 2;
  database.value = chosen().database ?? names[0] ?? "";
}

/** Shows what is chosen, and keeps a range that reaches the present up to date until something else is. */
async function follow() {
  following.abort();
  const { signal } = (following = new AbortController());
  const choice = chosen();
  part("invitation").hidden = choice.sensor !== undefined;
  part("shown").hidden = choice.sensor === undefined;
  spans.forEach(button => (button.ariaPressed = String(button.value === choice.from && choice.to === "now")));
  canvas.ariaBusy = "true";
  while (choice.sensor !== undefined && !signal.aborted) {
    const isDone = canvas.ariaBusy === "false" && (isDragging || document.hidden) ? false : await refresh(choice, signal);
    if (isDone && choice.to !== "now") return;
    // A slow query is repeated less often, so that a page that is left open does not keep the database busy.
    await new Promise(resolve => setTimeout(resolve, Math.max(SHORTEST_PAUSE_MS, 5 * queryMs)));
  }
}

/**
 * @param {Record<string, string>} choice
 * @param {AbortSignal} signal
 */
async function refresh(choice, signal) {
  const began = performance.now();
  try {
    /** @type {Plot} */
    const plot = await (await ask("plot", choice, signal).finally(() => (queryMs = performance.now() - began))).json();
    if (isDragging) return false;
    await present(plot);
    canvas.ariaBusy = String(signal.aborted);
    return true;
  } catch (error) {
    if (!signal.aborted) {
      show(part("problem"), reasonOf(error));
      canvas.ariaBusy = "true";
    }
    return false;
  }
}

/** @param {Plot} plot */
async function present(plot) {
  const { sensor, limits, range, interval, lines, events } = (shown = plot);
  const facts =
    [["in", sensor.unit || null], ["low", limits?.low], ["high", limits?.high]].filter(([, value]) => (value ?? null) !== null);
  const resolution = lines.length === 0 ? "No number is stored for this range."
    : interval === 1 ? "Every sample; a value holds until the next."
    : `Mean, with a band from minimum to maximum, of each ${duration(interval)}.`;
  show(part("sensor-name"), sensor.name);
  show(part("sensor-facts"), facts.map(fact => fact.join(" ")).join(" · "));
  show(part("problem"), plot.isShortened ? "The range has too many events, so only its end is shown." : "");
  show(part("resolution"), `${resolution} Times are UTC. Drag to zoom.`);
  show(part("events"), ...events.map(
    ({ time, kind, text }) => make("li", {}, make("time", {}, moment(time)), make("b", {}, kind), text)));
  if (document.activeElement !== from && document.activeElement !== to) {
    from.value = moment(range.from);
    to.value = moment(range.to);
  }

  const chart = await drawPlot(canvas, plot);
  chart.removeAllListeners("plotly_relayout");
  chart.removeAllListeners("plotly_doubleclick");
  chart.on("plotly_doubleclick", () => choose(LIVE));
  chart.on("plotly_relayout", ({ "xaxis.range[0]": start, "xaxis.range[1]": end }) => {
    if (start !== undefined && end !== undefined) choose({ from: timeOnAxis(start), to: timeOnAxis(end) });
  });
}

/**
 * plotly.js leaves out the parts of a time that are zero.
 * @param {string | number} value
 */
const timeOnAxis = value => (String(value) + "0000-00-00 00:00:00".slice(String(value).length)).replace(" ", "T");

function zoomOut() {
  if (!shown) return;
  const { from: start, to: end } = shown.range;
  const length = end - start;
  choose(chosen().to === "now"
    ? { from: `-${Math.ceil(Math.min(3 * length, end) / 1e6)}s` }
    : { from: iso(Math.max(start - length, 0)), to: iso(Math.min(end + length, END_OF_TIME)) });
}

async function download() {
  if (!shown) return;
  const { sensor, range } = shown;
  const answer =
    await ask("samples.csv", { ...chosen(), sensor: String(sensor.id), from: iso(range.from), to: iso(range.to) }, null);
  const href = URL.createObjectURL(await answer.blob());
  make("a", { href, download: `${sensor.name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
