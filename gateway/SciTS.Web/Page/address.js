// The address is the page's one state. All is drawn from it, so a bookmark holds the whole view and Back undoes any change.
import { iso } from "./format.js";

export const MOST_SENSORS = 20;

const MARGIN_OF_ALARM = 600e6;

const parameters = () => new URLSearchParams(location.hash.slice(1));

/** @returns {"health" | "trends" | "alarms"} */
export function shownView() {
  const view = parameters().get("view");
  return view === "alarms" ? view : view === "trends" || parameters().has("sensor") ? "trends" : "health";
}

/** @returns {Question} What the database is asked. A sensor may be given by its id, as the first release's links do. */
export function question() {
  const given = parameters();
  return {
    sensors: [...new Set(given.getAll("sensor"))],
    from: given.get("from") ?? "-1h",
    to: given.get("to") ?? "now",
    zone: given.get("zone") ?? "UTC",
    earlier: given.get("earlier") ?? "",
    database: given.get("database") ?? "",
  };
}

/**
 * A choice about one sensor or axis, written as name=value~owner. Empty if none was made.
 * @param {Setting} name
 * @param {string} owner
 */
export const setting = (name, owner) => parameters().getAll(name).find(entry => ownerOf(entry) === owner)?.split("~")[0] ?? "";

/** @param {string} entry */
const ownerOf = entry => entry.slice(entry.indexOf("~") + 1);

/**
 * @param {Setting} name
 * @param {string} owner
 * @param {string} value
 */
export function changeSetting(name, owner, value) {
  const address = parameters();
  const others = address.getAll(name).filter(entry => ownerOf(entry) !== owner);
  put(address, name, [...others, value && `${value}~${owner}`]);
  location.hash = `${address}`;
}

/** @param {Partial<Question>} changes */
export function addressWith({ sensors, ...others }) {
  const address = parameters();
  if (sensors) put(address, "sensor", sensors);
  Object.entries(others).forEach(([name, value]) => put(address, name, [value]));
  put(address, "view", address.has("sensor") ? [] : ["trends"]);
  return `#${address}`;
}

/** @param {Partial<Question>} changes */
export function change(changes) {
  location.hash = addressWith(changes);
}

/** @type {(address: URLSearchParams, name: string, values: string[]) => void} */
function put(address, name, values) {
  address.delete(name);
  values.filter(value => value !== "").forEach(value => address.append(name, value));
}

/** @param {number} time */
export const instant = time => `${iso(time).replace(/\.?0+$/, zeros => (zeros.startsWith(".") ? "" : zeros))}Z`;

/** @param {string | number} sensor Its name or id. */
export const liveLink = sensor => ({ href: `#${new URLSearchParams({ sensor: `${sensor}`, from: "-5m", to: "now" })}` });

/**
 * @param {string} sensor
 * @param {number} since
 * @param {number | null} until
 */
export function alarmLink(sensor, since, until) {
  const [from, to] = [instant(Math.max(0, since - MARGIN_OF_ALARM)), until === null ? "now" : instant(until + MARGIN_OF_ALARM)];
  return { href: `#${new URLSearchParams({ sensor, from, to })}` };
}
