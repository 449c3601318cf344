// Draws one sensor's course.
import { axis, colour, draw } from "./charts.js";
import { iso } from "./format.js";

/** @type {[colour: string, kinds: string[]][]} */
const SHADES = [["red", ["alarm"]], ["amber", ["bad", "uncertain", "nonfinite"]], ["muted", ["gap"]]];

/** More dots than this hide the line. */
const MOST_DOTS = 200;

/** @typedef {[time: number, value: number]} Corner */

/**
 * @param {HTMLElement} element
 * @param {Plot} plot
 */
export function drawPlot(element, plot) {
  const line = colour("line");
  const dashed = /** @type {const} */ ({ color: colour("red"), width: 1, dash: "dash" });
  /** @type {Partial<Plotly.PlotData>[]} */
  const traces = [
    ...SHADES.map(([name, kinds]) => shade(plot.periods.filter(period => kinds.includes(period.kind)), colour(name))),
    { ...area(plot.lines.map(each => [...steps(each, "max"), ...steps(each, "min").reverse()]), line), yaxis: "y2" },
    { ...path(plot.lines.map(each => steps(each, "mean"))), line: { color: line, width: 1.5 }, yaxis: "y2" },
    dots(plot, line),
  ];
  return draw(element, traces, {
    hovermode: "x",
    xaxis: axis({ type: "date", range: [iso(plot.range.from), iso(plot.range.to)], fixedrange: false }),
    yaxis: axis({ range: [0, 1], visible: false }),
    yaxis2: axis({ overlaying: "y", exponentformat: "e", showticklabels: plot.lines.length > 0 }),
    shapes: nearLimits(plot).map(y => ({ type: "line", xref: "paper", yref: "y2", x0: 0, x1: 1, y0: y, y1: y, line: dashed })),
  });
}

/**
 * @param {Stretch[]} line
 * @param {"min" | "mean" | "max"} height
 */
const steps = (line, height) =>
  line.flatMap(stretch => /** @type {Corner[]} */ ([[stretch.from, stretch[height]], [stretch.to, stretch[height]]]));

/**
 * A null after each piece keeps plotly.js from joining it to the next.
 * @param {Corner[][]} pieces
 * @returns {Partial<Plotly.PlotData>}
 */
const path = pieces => ({
  x: pieces.flatMap(corners => [...corners.map(([time]) => iso(time)), null]),
  y: pieces.flatMap(corners => [...corners.map(([, value]) => value), null]),
  mode: "lines",
  hoverinfo: "skip",
});

/**
 * @param {Corner[][]} outlines
 * @param {string} tint
 * @returns {Partial<Plotly.PlotData>}
 */
const area = (outlines, tint) =>
  ({ ...path(outlines), fill: "toself", fillcolor: `${tint}38`, line: { color: `${tint}38`, width: 1 } });

/**
 * @param {Span[]} periods
 * @param {string} tint
 */
const shade = (periods, tint) => area(periods.map(({ from, to }) => [[from, 0], [from, 1], [to, 1], [to, 0]]), tint);

/**
 * What was measured, for the pointer to read. A dot shows where a line would be too short to see.
 * @param {Plot} plot
 * @param {string} tint
 * @returns {Partial<Plotly.PlotData>}
 */
function dots({ lines, interval }, tint) {
  const measured =
    lines.flatMap(line => line.filter(stretch => stretch.count > 0).map(stretch => ({ ...stretch, isAlone: line.length === 1 })));
  const areFew = interval === 1 && measured.length <= MOST_DOTS;
  /** @param {number} value */
  const short = value => Number(value.toPrecision(8));
  return {
    x: measured.map(({ from }) => iso(from)),
    y: measured.map(({ mean }) => mean),
    text: measured.map(
      ({ min, mean, max, count }) => (count === 1 ? `${mean}` : `${short(mean)} (${short(min)} to ${short(max)})`)),
    yaxis: "y2",
    mode: "markers",
    hoverinfo: "x+text",
    marker: { color: tint, line: { width: 0 }, size: measured.map(({ isAlone }) => (areFew || isAlone ? 5 : 0)) },
  };
}

/**
 * A limit that is far away would flatten the curve.
 * @param {Plot} plot
 */
function nearLimits({ lines, limits }) {
  const least = Math.min(...lines.flat().map(stretch => stretch.min));
  const most = Math.max(...lines.flat().map(stretch => stretch.max));
  const reach = most > least ? 2 * (most - least) : Infinity;
  return [limits?.lowLow, limits?.low, limits?.high, limits?.highHigh].flatMap(
    limit => (typeof limit === "number" && limit >= least - reach && limit <= most + reach ? [limit] : []));
}
