// Draws the spectrum of all channels, or one channel's beside the mean of all.
import { axis, colour, draw } from "./charts.js";

/** Narrower steps are a blur, so neighbouring points are added up until a zoom makes room for them. */
const PIXELS_PER_STEP = 2.5;

/**
 * @param {HTMLElement} element
 * @param {Spectrum} spectrum
 * @param {boolean} isLogarithmic
 */
export async function drawCurve(element, spectrum, isLogarithmic) {
  element.hidden = spectrum.summed.length === 0;
  if (element.hidden) return;

  const allBins = spectrum.summed.length * spectrum.binWidth;
  const pointsPerStep = (PIXELS_PER_STEP * binsInView(element, allBins)) / spectrum.binWidth / element.clientWidth;
  const group = 2 ** Math.max(Math.ceil(Math.log2(pointsPerStep)), 0);
  const binWidth = group * spectrum.binWidth;
  const summed = addUp(spectrum.summed, group);
  const ofChannel = addUp(spectrum.ofChannel, group);
  const x = summed.map((_, point) => point * binWidth);
  const tint = colour("line");
  const isOneChannel = ofChannel.length > 0;
  /** @type {Partial<Plotly.PlotData>[]} */
  const traces = [{
    x,
    y: isOneChannel ? ofChannel : summed,
    mode: "lines",
    line: { color: tint, width: 1, shape: "hv" },
    fill: "tozeroy",
    fillcolor: `${tint}30`,
    hovertemplate: "%{y:,} events<extra></extra>",
  }];
  if (isOneChannel) {
    const y = summed.map(count => count / spectrum.channelCounts.length);
    const line = /** @type {const} */ ({ color: colour("ink"), width: 1, shape: "hv" });
    traces.push({ x, y, mode: "lines", line, hovertemplate: "mean %{y:,.3~r}<extra></extra>" });
  }

  const counted = binWidth === 1 ? "Events per bin" : `Events per ${binWidth} bins`;
  /** @type {Partial<Plotly.LayoutAxis>} */
  const scale = isLogarithmic ? { type: "log", dtick: 1, tickformat: ",~r" } : { type: "linear", rangemode: "nonnegative" };
  await draw(element, traces, {
    // It keeps a zoom while the counts grow.
    uirevision: allBins,
    hovermode: "x",
    margin: { t: 6, r: 8, b: 36, l: 48 },
    xaxis: axis({ title: { text: "Energy bin", standoff: 6 }, tickformat: ",", fixedrange: false }),
    yaxis: axis({ title: { text: counted, standoff: 6 }, nticks: 6, ticksuffix: " ", ...scale }),
  }, { doubleClick: "autosize" });
}

/**
 * @param {HTMLElement & { layout?: Partial<Plotly.Layout> }} element
 * @param {number} allBins
 */
function binsInView({ layout }, allBins) {
  const [from = 0, to = allBins] = layout?.xaxis?.autorange === false ? layout.xaxis.range ?? [] : [];
  return Math.min(to - from, allBins);
}

/**
 * @param {number[]} counts
 * @param {number} group
 */
const addUp = (counts, group) => Array.from(
  { length: Math.ceil(counts.length / group) },
  (_, step) => counts.slice(step * group, (step + 1) * group).reduce((sum, count) => sum + count));
