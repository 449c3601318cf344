// Finds sensors by name. The gateway searches, since there may be 100,000 of them.
import { addressWith, chosen } from "./choice.js";
import { find, make, part, show } from "./dom.js";
import { reasonOf, whole } from "./format.js";
import { ask } from "./gateway.js";

const input = find("search", HTMLInputElement);
const list = part("matches");
let asking = new AbortController();

export function startSearch() {
  input.addEventListener("input", search);
  input.addEventListener("keydown", async ({ key }) => {
    if (key === "Enter" && (await search())) list.querySelector("a")?.click();
  });
  addEventListener("hashchange", search);
}

/** @returns {Promise<boolean>} Whether the list is now the answer to this search. */
export async function search() {
  asking.abort();
  const { signal } = (asking = new AbortController());
  const { sensor, database } = chosen();
  try {
    /** @type {Matches} */
    const { count, sensors, isPartial } =
      await (await ask("sensors", { name: input.value, ...(database && { database }) }, signal)).json();
    const links = sensors.map(({ id, name }) =>
      make("a", { href: addressWith({ sensor: `${id}` }), "aria-current": String(`${id}` === sensor) }, name));
    show(list, ...links.map(link => make("li", {}, link)));
    const counted = count > sensors.length ? `${sensors.length} of ${whole(count)}; type to narrow.` : `${count} found.`;
    show(part("match-count"), isPartial ? `${counted} Only this gateway's own were searched.` : counted);
    return true;
  } catch (error) {
    if (!signal.aborted) show(part("match-count"), reasonOf(error));
    return false;
  }
}
