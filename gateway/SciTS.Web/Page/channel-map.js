// A cell for each channel, shaded by its rate. A channel that stands out has a sign as well as a colour.
import { axis, colour, draw } from "./charts.js";
import { make, show } from "./dom.js";
import { scaled, whole } from "./format.js";

const SUSPICIONS = /** @type {const} */ ([
  { kind: "dead", tint: "red", symbol: "x" },
  { kind: "noisy", tint: "amber", symbol: "triangle-up" },
  { kind: "weak", tint: "amber", symbol: "triangle-down" },
]);

/** Round numbers, so that a cell's channel is its row's label plus its column's. */
const ROW_LENGTHS = [5, 10, 20, 50, 100, 200, 500];

const MOST_LISTED = 8;

/**
 * @param {HTMLElement} element
 * @param {ChannelRates} channels
 * @param {number | null} chosen
 * @param {(channel: number) => void} choose
 */
export async function drawMap(element, channels, chosen, choose) {
  const { rates, typical } = channels;
  const columns = ROW_LENGTHS.find(length => length ** 2 >= 1.2 * rates.length) ?? 1000;
  const rowStarts = Array.from({ length: Math.ceil(rates.length / columns) }, (_, row) => row * columns);
  const cellWidth = element.clientWidth / columns;
  const gap = cellWidth >= 12 ? 2 : Number(cellWidth >= 6);

  const cells = /** @type {Partial<Plotly.PlotData>} */ ({
    type: "heatmap",
    y0: 0,
    dy: columns,
    z: rowStarts.map(start => rates.slice(start, start + columns)),
    customdata: rowStarts.map(start => Array.from({ length: columns }, (_, column) => start + column)),
    // The typical channel is in the middle of the scale, so that a noisy one cannot make all others look dead.
    zmin: 0,
    zmax: 2 * typical || 1,
    colorscale: [[0, colour("page")], [1, colour("line")]],
    colorbar: { thickness: 8, outlinewidth: 0, xpad: 6, ypad: 0, nticks: 5, tickformat: "~s" },
    xgap: gap,
    ygap: gap,
    hoverongaps: false,
    hovertemplate: "Channel %{customdata}: %{z:,.3~r} Hz<extra></extra>",
  });
  const signs = SUSPICIONS.map(({ kind, tint, symbol }) => /** @type {Partial<Plotly.PlotData>} */ ({
    x: channels[kind].map(channel => channel % columns),
    y: channels[kind].map(channel => channel - (channel % columns)),
    mode: "markers",
    hoverinfo: "skip",
    cliponaxis: false,
    marker: { symbol, color: colour(tint), size: cellWidth >= 12 ? 15 : 11, line: { color: colour("card"), width: 1.5 } },
  }));

  const labelEvery = Math.ceil(rowStarts.length / 10);
  const plot = await draw(element, [cells, ...signs], {
    margin: { t: 4, r: 0, b: 20, l: 30 },
    xaxis: axis({ range: [-0.5, columns - 0.5], showgrid: false, ticks: "", tickprefix: "+", tickformat: "d", nticks: 6 }),
    yaxis: axis({
      range: [(rowStarts.length - 0.5) * columns, -0.5 * columns],
      showgrid: false,
      ticks: "",
      tickformat: "d",
      ticksuffix: " ",
      tick0: 0,
      dtick: labelEvery * columns,
    }),
    shapes: chosen === null ? [] : [outline(chosen, columns)],
  });
  plot.removeAllListeners("plotly_click");
  plot.on("plotly_click", ({ points }) => choose(Number(points[0]?.x) + Number(points[0]?.y)));
}

/**
 * @param {number} channel
 * @param {number} columns
 * @returns {Partial<Plotly.Shape>}
 */
function outline(channel, columns) {
  const x = channel % columns;
  const y = channel - x;
  const line = { color: colour("ink"), width: 2 };
  return { type: "rect", x0: x - 0.5, x1: x + 0.5, y0: y - columns / 2, y1: y + columns / 2, line };
}

/**
 * Says in words what the map shows, with a button for each channel that stands out.
 * @param {HTMLElement} list
 * @param {ChannelRates} channels
 * @param {number | null} chosen
 */
export function showSuspects(list, channels, chosen) {
  /** @param {number} channel */
  const button = channel => make("button", { value: `${channel}`, "aria-pressed": `${channel === chosen}` }, `${channel}`);
  const items = SUSPICIONS.filter(({ kind }) => channels[kind].length > 0).map(({ kind }) => make(
    "li",
    { class: kind },
    make("b", {}, `${whole(channels[kind].length)} ${kind}`),
    ...channels[kind].slice(0, MOST_LISTED).map(button),
    channels[kind].length > MOST_LISTED ? "…" : ""));
  show(list, ...items, make("li", { class: "note" }, summary(channels, items.length === 0)));
}

/**
 * @param {ChannelRates} channels
 * @param {boolean} noneStandsOut
 */
function summary({ rates, typical, canJudge }, noneStandsOut) {
  if (typical === 0) return "No events come.";
  if (!canJudge) return "Too few events come to tell at once if a channel dies.";
  const median = `The median is ${scaled(typical, "Hz")}.`;
  return noneStandsOut ? `None of the ${whole(rates.length)} channels stands out. ${median}` : median;
}
