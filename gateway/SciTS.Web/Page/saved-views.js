// Views that are kept in the database under a name, for everyone.
import { question } from "./address.js";
import { find, make, part, show } from "./dom.js";
import { reasonOf } from "./format.js";
import { IS_FRAMED, read, send } from "./gateway.js";
import { about } from "./trend-data.js";

const dialog = find("saving", HTMLDialogElement);
const name = find("view-name", HTMLInputElement);

const inDatabase = () => about({ ...question(), sensors: [] });

export function startSavedViews() {
  part("save-view").hidden = IS_FRAMED;
  part("save-view").addEventListener("click", () => {
    show(part("saving-problem"));
    dialog.showModal();
  });
  part("saving-cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", async event => {
    event.preventDefault();
    const removes = event.submitter?.id === "remove-view";
    const order = removes ? { name: name.value } : { name: name.value, address: location.hash };
    try {
      await send(`views/${removes ? "remove" : "save"}?${new URLSearchParams(inDatabase())}`, order);
      dialog.close();
      await showSavedViews();
    } catch (error) {
      show(part("saving-problem"), reasonOf(error));
    }
  });
}

export async function showSavedViews() {
  try {
    /** @type {Answer<{ name: string, address: string }>} */
    const { rows, notes } = await read("views", inDatabase(), AbortSignal.timeout(35_000));
    const links = rows.map(view => make("li", {}, make("a", { href: `#${view.address.slice(1)}` }, view.name)));
    const remarks = rows.length + notes.length > 0 ? notes : ["None is saved yet."];
    show(part("saved-views"), ...links, ...remarks.map(text => make("li", { class: "note" }, text)));
    show(part("view-names"), ...rows.map(view => make("option", {}, view.name)));
  } catch (error) {
    show(part("saved-views"), make("li", { class: "note" }, reasonOf(error)));
  }
}
