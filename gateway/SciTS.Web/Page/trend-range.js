// Moves the time range. One that ends now stays live.
import { change, instant } from "./address.js";

const END_OF_TIME = Date.UTC(2200, 0) * 1000 - 1;
const SHORTEST = 1_000;

/** @param {Span} range */
export function showRange({ from, to }) {
  const start = Math.min(Math.max(0, Math.round(from)), END_OF_TIME - SHORTEST);
  change({ from: instant(start), to: instant(Math.min(Math.max(Math.round(to), start + SHORTEST), END_OF_TIME)) });
}

/** @param {number} length */
export function followLive(length) {
  const seconds = Math.min(Math.max(1, Math.round(length / 1e6)), Math.floor(Date.now() / 1000) - 86_400);
  change({ from: `-${seconds}s`, to: "now" });
}

/**
 * @param {Trend} trend
 * @param {number} factor Above 1 zooms out.
 * @param {number | null} centre The time that stays in its place.
 */
export function zoom({ range: { from, to }, question }, factor, centre) {
  const fixed = centre ?? (from + to) / 2;
  if (centre === null && question.to === "now") followLive((to - from) * factor);
  else showRange({ from: fixed - (fixed - from) * factor, to: fixed + (to - fixed) * factor });
}

/**
 * @param {Trend} trend
 * @param {number} share Of the range; below 0 goes back.
 */
export function pan({ range: { from, to } }, share) {
  const shift = (to - from) * share;
  if (share > 0 && to + shift >= Date.now() * 1000) followLive(to - from);
  else showRange({ from: from + shift, to: to + shift });
}
