// What is plotted stands in the address, so that it can be bookmarked, and Back undoes a zoom.

export const LIVE = { from: "-5m", to: "now" };

/** @returns {{ sensor?: string, database?: string, from: string, to: string }} */
export const chosen = () => ({ ...LIVE, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

/** @param {Record<string, string>} changes */
export function addressWith(changes) {
  const address = new URLSearchParams({ ...chosen(), ...changes });
  address.delete("view");
  return `#${address}`;
}

export const showsAlarms = () => new URLSearchParams(location.hash.slice(1)).get("view") === "alarms";

/** @param {Record<string, string>} changes */
export function choose(changes) {
  location.hash = addressWith(changes);
}

/**
 * A link from the present state, which an old zoom would not show.
 * @param {number} sensor
 */
export const liveLink = sensor => ({ href: addressWith({ sensor: String(sensor), ...(chosen().to === "now" ? {} : LIVE) }) });
