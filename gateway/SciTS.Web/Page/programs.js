// A card for each DAQ program: its rates, and its loss by cause.
import { liveLink } from "./address.js";
import { axis, colour, draw } from "./charts.js";
import { make, show } from "./dom.js";
import { iso, scaled, whole } from "./format.js";

/** @type {Partial<Plotly.Annotations>} */
const LOSS_LABEL =
  { text: "Lost per second", xref: "paper", yref: "paper", x: 0, y: 0.3, xanchor: "left", yanchor: "bottom", showarrow: false };

/** @param {Program[]} programs */
export async function showPrograms(programs) {
  const charts = [...document.querySelectorAll(".programs")].flatMap(holder => {
    const section = holder.closest("section");
    const own = programs.filter(program => program.section === section?.id);
    section?.toggleAttribute("hidden", own.length === 0);
    show(holder, ...own.map(card));
    const figures = holder.querySelectorAll("figure");
    return own.map((program, index) => drawTrend(figures.item(index), program));
  });
  await Promise.all(charts);
}

/** @param {Program} program */
function card({ name, state, level, readings }) {
  const titles = [readings.some(({ role }) => role === "loss") ? "Loss" : "Faults", "5 min", "Total"];
  const heading = make("tr", {}, ...titles.map(title => make("th", {}, title)));
  return make(
    "article",
    { class: "card program", "data-level": level },
    make("h3", { class: "signed" }, name, make("span", { class: "note" }, state)),
    make("div", { class: "figures" }, ...readings.filter(reading => !isCounted(reading)).map(figure)),
    make(
      "div",
      { class: "details" },
      make("figure", { class: "trend" }),
      make("table", {}, make("thead", {}, heading), make("tbody", {}, ...readings.filter(isCounted).map(countRow)))));
}

/** @param {Reading} reading */
const isCounted = ({ role }) => role === "loss" || role === "fault";

/** @param {Reading} reading */
function figure({ role, label, unit, sensor, value, level }) {
  const text = value === null ? "–" : scaled(value, role === "flow" || role === "rate" ? `${unit}/s` : unit);
  return make("a", { class: role, "data-level": level, ...liveLink(sensor) }, label, make("b", {}, text));
}

/** @param {Reading} reading */
const countRow = ({ label, unit, sensor, recent, total, level }) => make(
  "tr",
  { "data-level": level },
  make("td", {}, make("a", liveLink(sensor), label), " ", make("small", {}, unit)),
  make("td", {}, whole(recent)),
  make("td", {}, whole(total)));

/**
 * Rates above, and loss below on a scale of its own, since one packet in a million matters.
 * @param {HTMLElement} element
 * @param {Program} program
 */
async function drawTrend(element, { times, readings }) {
  const last = times.at(-1);
  element.hidden = last === undefined;
  if (last === undefined || document.hidden) return;

  const x = times.map(iso);
  /** @type {Partial<Plotly.PlotData>[]} */
  const traces = readings.filter(reading => reading.trend.length > 0).map(({ role, label, unit, trend }, index) => ({
    x,
    y: trend,
    mode: "lines",
    hovertemplate: `${label}: %{y:.3~s} ${unit}/s<extra></extra>`,
    ...(role === "flow"
      ? { line: { color: colour(index === 0 ? "line" : "second-line"), width: 1.5, dash: index === 0 ? "solid" : "dot" } }
      : { yaxis: "y2", fill: "tozeroy", line: { color: colour("red"), width: 1, shape: "vh" } }),
  }));
  const scale = /** @type {const} */ ({ rangemode: "tozero", tickformat: "~s", nticks: 4 });
  const hasLoss = traces.some(trace => trace.yaxis);
  const span = Math.max(last - (times[0] ?? last), 60e6);
  await draw(element, traces, {
    xaxis: axis(
      { type: "date", range: [iso(last - span), iso(last)], tickformat: "%H:%M:%S", nticks: 5, anchor: "free", position: 0 }),
    yaxis: axis({ ...scale, domain: [hasLoss ? 0.44 : 0, 1] }),
    yaxis2: axis({ ...scale, domain: [0, 0.32], nticks: 3, tickfont: { color: colour("red") } }),
    annotations: hasLoss ? [{ ...LOSS_LABEL, font: { color: colour("red") } }] : [],
  });
}
