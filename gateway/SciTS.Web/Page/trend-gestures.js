// What the pointer, a finger and the keys do on the chart.
import { part } from "./dom.js";
import { MARGIN } from "./trend-chart.js";
import { followLive, pan, showRange, zoom } from "./trend-range.js";

const SHORTEST_DRAG = 6;
const CURSOR_STEP = 0.01;

const chart = part("chart");

/** @type {number | null} The cursor's place, as a share of the range. */
let cursor = null;
/** @type {{ start: number, pans: boolean } | null} */
let drag = null;

export const isDragging = () => drag !== null;

/** @param {Span} range */
export const cursorTime = range => (cursor === null ? null : timeAt(range, cursor));

/** @type {(range: Span, share: number) => number} */
const timeAt = ({ from, to }, share) => Math.min(to - 1, Math.round(from + share * (to - from)));

/** @type {(range: Span, one: number, other: number) => Span} Between two shares. */
const partOf = (range, one, other) => ({ from: timeAt(range, Math.min(one, other)), to: timeAt(range, Math.max(one, other)) });

const plotWidth = () => chart.clientWidth - MARGIN.left - MARGIN.right;

/** @param {MouseEvent} event */
const shareAt = ({ clientX }) =>
  Math.min(Math.max((clientX - chart.getBoundingClientRect().left - MARGIN.left) / plotWidth(), 0), 1);

/**
 * @param {() => Trend | null} shown
 * @param {() => void} onCursor
 * @param {(range: Span) => void} preview Paints what is loaded at another range.
 */
export function startGestures(shown, onCursor, preview) {
  /** @param {number | null} share */
  const moveCursor = share => {
    cursor = share;
    cover("cursor", share, share);
    onCursor();
  };
  /**
   * @template {keyof HTMLElementEventMap} Name
   * @param {Name} name
   * @param {(event: HTMLElementEventMap[Name], trend: Trend) => void} act
   */
  const on = (name, act) => chart.addEventListener(name, event => {
    const trend = shown();
    if (trend) act(event, trend);
  });

  on("pointerdown", event => {
    if (event.button !== 0) return;
    drag = { start: shareAt(event), pans: event.shiftKey || event.pointerType === "touch" };
    chart.setPointerCapture(event.pointerId);
    moveCursor(shareAt(event));
  });
  on("pointermove", (event, { range }) => {
    moveCursor(shareAt(event));
    if (!drag) return;
    const shift = (drag.start - shareAt(event)) * (range.to - range.from);
    if (drag.pans) preview({ from: Math.max(0, range.from + shift), to: Math.max(range.to + shift, range.to - range.from) });
    else cover("selection", drag.start, shareAt(event));
  });
  on("pointerup", (event, trend) => {
    const [ended, end] = [drag, shareAt(event)];
    if (!ended || Math.abs(end - ended.start) * plotWidth() < SHORTEST_DRAG) return;
    if (ended.pans) pan(trend, ended.start - end);
    else showRange(partOf(trend.range, ended.start, end));
  });
  chart.addEventListener("lostpointercapture", () => {
    drag = null;
    cover("selection", null, null);
  });
  on("pointercancel", (_, { range }) => preview(range));
  on("pointerleave", ({ pointerType }) => pointerType === "touch" || moveCursor(null));
  on("blur", () => moveCursor(null));
  on("dblclick", (_, { range }) => followLive(range.to - range.from));
  on("keydown", (event, trend) => {
    const action = event.ctrlKey || event.altKey || event.metaKey ? undefined : actionOf(event, trend, moveCursor);
    if (action) event.preventDefault();
    action?.();
  });
}

/** @type {(event: KeyboardEvent, trend: Trend, moveCursor: (share: number) => void) => (() => void) | undefined} */
function actionOf({ key, shiftKey }, trend, moveCursor) {
  /** @param {number} direction */
  const step = direction =>
    (shiftKey ? pan(trend, direction / 2) : moveCursor(Math.min(Math.max((cursor ?? 1) + direction * CURSOR_STEP, 0), 1)));
  return {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    "+": () => zoom(trend, 1 / 2, cursorTime(trend.range)),
    "-": () => zoom(trend, 2, cursorTime(trend.range)),
    End: () => followLive(trend.range.to - trend.range.from),
  }[key];
}

/** @type {(id: string, start: number | null, end: number | null) => void} */
function cover(id, start, end) {
  const { style } = Object.assign(part(id), { hidden: start === null || end === null });
  style.left = `${MARGIN.left + Math.min(start ?? 0, end ?? 0) * plotWidth()}px`;
  style.width = `${Math.abs((end ?? 0) - (start ?? 0)) * plotWidth()}px`;
}
