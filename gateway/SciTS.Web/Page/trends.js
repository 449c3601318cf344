// The Trends view: loads what the address asks for, keeps it up to date, and draws all from that one answer.
import { addressWith, question, shownView } from "./address.js";
import { find, part, show } from "./dom.js";
import { markChosen, refreshFinder, startFinder } from "./finder.js";
import { reasonOf } from "./format.js";
import { showSavedViews, startSavedViews } from "./saved-views.js";
import { paintTrend } from "./trend-chart.js";
import { showControls, startControls } from "./trend-controls.js";
import { readExtent, readRemarks, readSensors, readTrend } from "./trend-data.js";
import { download } from "./trend-downloads.js";
import { cursorTime, isDragging, startGestures } from "./trend-gestures.js";
import { showAxes, showLegend, showPeriods, startLegend } from "./trend-legend.js";
import { showRange } from "./trend-range.js";

const PAUSE_MS = { shortest: 2_000, longest: 15_000 };
const SLOW_MS = 4_000;
const FINDER_MS = 10_000;
const [FEWEST_POINTS, MOST_POINTS] = [400, 1_000];

const chart = part("chart");
const canvas = find("canvas", HTMLCanvasElement);

/** @type {Trend | null} */
let trend = null;
/** @type {Remarks} */
let remarks = { periods: [], notes: [] };
/** @type {Promise<Trend | null>} */
let loading = Promise.resolve(null);
let following = new AbortController();
let followed = "";

export function startTrends() {
  startControls(loaded);
  startLegend(goToData);
  startGestures(() => trend, () => showLegend(trend, trend && cursorTime(trend.range)), paint);
  startFinder();
  startSavedViews();
  part("downloads").addEventListener("click", async ({ target }) => {
    const shown = target instanceof HTMLButtonElement && (await loaded());
    if (shown) await download(target.value, shown, remarks.periods).catch(error => show(part("problem"), reasonOf(error)));
  });
  new ResizeObserver(() => requestAnimationFrame(() => paint())).observe(part("viewer"));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  setInterval(() => shownView() === "trends" && !document.hidden && refreshFinder(), FINDER_MS);
}

/** For when the view is opened, and when the gateway is heard again after a silence. */
export function reloadTrends() {
  followed = "";
  showTrends();
  refreshFinder();
  showSavedViews();
}

export function showTrends() {
  const asked = question();
  const key = shownView() === "trends" ? JSON.stringify(asked) : "";
  if (key === followed) return draw();
  followed = key;
  following.abort();
  following = new AbortController();
  if (key === "") return;

  showControls();
  markChosen();
  part("invitation").hidden = asked.sensors.length > 0;
  part("shown").hidden = asked.sensors.length === 0;
  show(part("problem"));
  chart.ariaBusy = "true";
  if (asked.sensors.length === 0) trend = null;
  else follow(asked, following.signal);
}

/** A field's change may be a moment older than this call, and the address's event has then not come yet. */
function loaded() {
  showTrends();
  return trend && JSON.stringify(trend.question) === followed ? Promise.resolve(trend) : loading;
}

/**
 * @param {Question} asked
 * @param {AbortSignal} signal
 */
async function follow(asked, signal) {
  while (!signal.aborted) {
    const began = performance.now();
    const isDue = trend?.question !== asked || !(document.hidden || isDragging());
    const answer = isDue ? await (loading = load(asked, signal)) : trend;
    if (answer && asked.to !== "now" && answer.range.to < Date.now() * 1000 - 60e6) return;

    // A slow question and a long range are asked less often, so that pages that are left open keep no database busy.
    const bucketMs = answer ? (answer.range.to - answer.range.from) / 1000 / MOST_POINTS : 0;
    const pause = Math.max(PAUSE_MS.shortest, answer ? 5 * (performance.now() - began) : 0, bucketMs);
    await new Promise(resolve => setTimeout(resolve, Math.min(pause, PAUSE_MS.longest)));
  }
}

/** @type {(asked: Question, signal: AbortSignal) => Promise<Trend | null>} */
async function load(asked, signal) {
  const slow = setTimeout(() => signal.aborted || showTrouble(asked, "Waiting for the database…"), SLOW_MS);
  try {
    const sensors = await readSensors(asked, signal);
    const names = sensors.map(({ name }) => name);
    if (JSON.stringify(names) !== JSON.stringify(asked.sensors)) {
      // Ids and patterns give way to names.
      location.replace(addressWith({ sensors: names }));
      return null;
    }

    const points = Math.min(MOST_POINTS, Math.max(FEWEST_POINTS, part("viewer").clientWidth));
    const answer = await readTrend(asked, sensors, points, signal);
    if (trend?.question !== asked) remarks = { periods: [], notes: [] };
    trend = answer;
    showAsFresh();
    remarks = await readRemarks(answer, signal);
    showAsFresh();
    return answer;
  } catch (error) {
    if (!signal.aborted) showTrouble(asked, reasonOf(error));
    return null;
  } finally {
    clearTimeout(slow);
  }
}

function showAsFresh() {
  draw();
  show(part("problem"));
  chart.ariaBusy = "false";
}

/** @type {(asked: Question, problem: string) => void} An older answer to the same question stays, greyed. Any other goes. */
function showTrouble(asked, problem) {
  if (trend?.question !== asked) [trend, remarks] = [null, { periods: [], notes: [] }];
  chart.ariaBusy = "true";
  show(part("problem"), problem);
  draw();
}

function draw() {
  paint();
  showLegend(trend, trend && cursorTime(trend.range));
  showAxes(trend);
  showPeriods(remarks.periods, trend?.question.zone ?? "UTC");
  const meaning = trend ? [`Means of ${trend.interval}, with a band from minimum to maximum.`, ...trend.notes] : [];
  show(part("resolution"), [...meaning, ...remarks.notes].join(" "));
}

/** @param {Span} [range] Another than the one that was loaded. */
function paint(range) {
  chart.hidden = trend === null;
  if (!trend || chart.clientWidth === 0) return;
  const height = Math.min(Math.max(innerHeight - 330 - 28 * Math.min(trend.series.length, 4), 260), 720);
  paintTrend(canvas, { ...trend, range: range ?? trend.range }, remarks.periods, { width: chart.clientWidth, height });
}

/** @param {string} sensor */
async function goToData(sensor) {
  try {
    const extent = await readExtent({ ...question(), sensors: [sensor] }, null);
    if (extent) showRange(extent);
    else show(part("problem"), `${sensor} has no data at any time.`);
  } catch (error) {
    show(part("problem"), reasonOf(error));
  }
}
