// The alarms that wait for an operator, and the operator's answers.
import { find, make, part, show } from "./dom.js";
import { duration, figure, micros, moment, reasonOf, whole } from "./format.js";
import { IS_FRAMED, read, send } from "./gateway.js";

const MOST_LISTED = 200;

/** A button that has just come to stand for another alarm must not take a click that was aimed at the old one. */
const SETTLING_MS = 700;

const dialog = find("shelving", HTMLDialogElement);
const reason = find("shelve-reason", HTMLInputElement);

/** @type {AlarmList | undefined} */
let shown;
/** @type {{ key: string, since: number }[]} */
let places = [];
/** @type {AlarmSelection | undefined} */
let toShelve;

/** @param {() => void} onAnswer */
export function startAlarmList(onAnswer) {
  /** @type {(action: string, order: object) => Promise<void>} */
  const answer = async (action, order) => {
    show(part("answer-problem"), await send(`alarms/${action}`, order).then(() => "", reasonOf));
    onAnswer();
  };

  part("listed").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLButtonElement) || target.ariaDisabled === "true") return;
    const alarm = shown?.rows[Number(target.dataset.place)];
    if (!shown || !alarm) return;
    const selection = { sensor: alarm.sensor, condition: alarm.condition, seen: shown.version };
    if (target.value === "shelve") askForReason(alarm, selection);
    else answer(target.value, selection);
  });
  part("acknowledge-all").addEventListener("click", () => answer("acknowledge", { sensors: "*", seen: shown?.version ?? 0 }));
  part("shelve-cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("submit", () =>
    answer("shelve", { ...toShelve, for: find("shelve-for", HTMLSelectElement).value, reason: reason.value }));
}

/**
 * @param {number} now The gateway's time.
 * @param {AbortSignal} signal
 */
export async function refreshAlarmList(now, signal) {
  /** @type {AlarmList} */
  const list = (shown = await read("alarms/list", { limit: `${MOST_LISTED}` }, signal));
  const mayAnswer = list.may_answer && !IS_FRAMED;
  places = list.rows.map(({ sensor, condition }, place) => {
    const [key, before] = [`${condition} ${sensor}`, places[place]];
    return before?.key === key ? before : { key, since: before ? performance.now() : -Infinity };
  });

  const items = list.rows.map((alarm, place) => item(alarm, now, mayAnswer ? buttons(alarm, place) : []));
  const rest = list.total - list.rows.length;
  if (rest > 0) items.push(make("li", { class: "note" }, `And ${whole(rest)} less urgent ones.`));
  show(part("listed"), ...(items.length > 0 ? items : [make("li", { class: "note" }, "No alarm stands or waits for you.")]));
  part("acknowledge-all").hidden = !mayAnswer || list.rows.filter(awaitsAnswer).length < 2;
  show(part("answering-as"), IS_FRAMED ? "Open this page in a tab of its own to answer alarms."
    : list.may_answer ? `You answer as ${list.user}.`
    : "Your token may only read.");
}

/** @param {ListedAlarm} alarm */
const awaitsAnswer = ({ acknowledged, shelved }) => !acknowledged && !shelved;

/**
 * @param {ListedAlarm} alarm
 * @param {AlarmSelection} selection
 */
function askForReason({ where, text }, { sensor, condition }) {
  // It may end and begin again while the reason is typed, which is just why one shelves it.
  toShelve = { sensor, condition };
  show(part("shelve-what"), `${where}: ${text}`);
  reason.value = "";
  dialog.showModal();
}

/**
 * @param {ListedAlarm} alarm
 * @param {number} now
 * @param {HTMLElement[]} actions
 */
function item(alarm, now, actions) {
  const { where, text, severity, guidance, link, acknowledged, shelved, present } = alarm;
  const [since, until] = [micros(alarm.since), alarm.until === null ? null : micros(alarm.until)];
  const lasted = duration(Math.max((until ?? now) - since, 1e6));
  const atPresent = present && until === null ? `; now ${figure(present.value)} ${present.unit}` : "";
  const state = shelved ? `Shelved by ${shelved.user} until ${moment(micros(shelved.until))} UTC: ${shelved.reason}`
    : acknowledged ? `Acknowledged by ${acknowledged.user} at ${moment(micros(acknowledged.time))} UTC`
    : "Not acknowledged";
  return make(
    "li",
    { "data-level": until !== null || shelved ? "ended" : severity, "data-waiting": String(awaitsAnswer(alarm)) },
    make("b", { class: "signed severity" }, shelved ? "shelved" : until === null ? severity : "ended"),
    make(
      "div",
      {},
      make("p", {}, make("a", link.includes("sensor=") ? { href: link } : {}, where), " ", make("span", {}, text), atPresent),
      make("p", { class: "guidance" }, guidance ?? ""),
      make("p", { class: "note" }, `${moment(since)} UTC, ${until === null ? "for" : "ended after"} ${lasted} · ${state}`)),
    make("div", { class: "actions" }, ...actions));
}

/**
 * @param {ListedAlarm} alarm
 * @param {number} place
 */
function buttons(alarm, place) {
  const isSettling = performance.now() - (places[place]?.since ?? 0) < SETTLING_MS;
  /** @type {(value: string, label: string, applies: boolean) => HTMLElement} */
  const button = (value, label, applies) => make(
    "button",
    {
      value,
      "data-place": `${place}`,
      "aria-label": `${label} ${alarm.where}, ${alarm.condition}`,
      "aria-disabled": String(isSettling),
      ...(applies ? {} : { hidden: "" }),
    },
    label);
  return [
    button("acknowledge", "Acknowledge", awaitsAnswer(alarm)),
    button("shelve", "Shelve…", !alarm.shelved),
    button("unshelve", "Unshelve", alarm.shelved !== null),
  ];
}
