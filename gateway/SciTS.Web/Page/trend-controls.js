// The fields and buttons above the chart. They show the address, and change nothing else.
import { change, instant, question } from "./address.js";
import { find, make, part, show } from "./dom.js";
import { micros } from "./format.js";
import { followLive, pan, zoom } from "./trend-range.js";
import { clockText, LOCAL_ZONE } from "./zones.js";

const from = find("from", HTMLInputElement);
const to = find("to", HTMLInputElement);
const zone = find("zone", HTMLSelectElement);
const earlier = find("earlier", HTMLSelectElement);
const database = find("database", HTMLSelectElement);
const spans = part("spans").querySelectorAll("button");

const ZONES = [...new Set(["UTC", LOCAL_ZONE, ...Intl.supportedValuesOf("timeZone")])];

/** @param {() => Promise<Trend | null>} loaded The trend of the present address, once it has come. */
export function startControls(loaded) {
  /** @type {(id: string, act: (trend: Trend) => void) => void} */
  const onClick = (id, act) => part(id).addEventListener("click", () => loaded().then(trend => trend && act(trend)));

  spans.forEach(button => button.addEventListener("click", () => change({ from: button.value, to: "now" })));
  from.addEventListener("change", () => change({ from: from.value.trim() }));
  to.addEventListener("change", () => change({ to: to.value.trim() }));
  earlier.addEventListener("change", () => change({ earlier: earlier.value }));
  database.addEventListener("change", () => change({ database: database.value }));
  zone.addEventListener("change", async () => {
    // A typed time would mean another moment in the new zone.
    const [chosen, trend] = [zone.value, await loaded()];
    /** @type {(text: string, time: number) => string} */
    const pinned = (text, time) => (/^\d/.test(text) ? instant(time) : text);
    const range = trend && { from: pinned(trend.question.from, trend.range.from), to: pinned(trend.question.to, trend.range.to) };
    change({ zone: chosen, ...range });
  });
  onClick("pan-back", trend => pan(trend, -1 / 2));
  onClick("pan-on", trend => pan(trend, 1 / 2));
  onClick("zoom-in", trend => zoom(trend, 1 / 3, null));
  onClick("zoom-out", trend => zoom(trend, 3, null));
  onClick("follow", ({ range, question: asked }) =>
    (asked.to === "now" ? change({ from: instant(range.from), to: instant(range.to) }) : followLive(range.to - range.from)));
}

export function showControls() {
  const asked = question();
  const zones = ZONES.includes(asked.zone) ? ZONES : [asked.zone, ...ZONES];
  show(zone, ...zones.map(name => make("option", { value: name }, name === LOCAL_ZONE ? `${name} (local)` : name)));
  [from.value, to.value] = [fieldText(asked.from, asked.zone), fieldText(asked.to, asked.zone)];
  [zone.value, earlier.value, database.value] = [asked.zone, asked.earlier, asked.database || (database.options[0]?.value ?? "")];
  spans.forEach(button => (button.ariaPressed = String(button.value === asked.from && asked.to === "now")));
  part("follow").ariaPressed = String(asked.to === "now");
}

/** @param {string[]} names */
export function offerDatabases(names) {
  show(database, ...names.map(name => make("option", {}, name)));
  database.hidden = names.length < 2;
  database.value = question().database || (names[0] ?? "");
}

/** @type {(text: string, zoneName: string) => string} An instant is shown in the zone, and all else as it was typed. */
function fieldText(text, zoneName) {
  const isInstant = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && micros(text) >= 0;
  return isInstant && ZONES.includes(zoneName) ? clockText(micros(text), zoneName) : text;
}
