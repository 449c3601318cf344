// The findings, the alarms, and the way from the sources to the databases. What is in trouble comes first.
import { alarmLink } from "./address.js";
import { make, part, show } from "./dom.js";
import { duration, figure, moment, scaled, whole } from "./format.js";
import { causesFirst, findingItem } from "./verdict.js";

/** @param {Overview} overview */
export function showHealth(overview) {
  showTrouble(overview);
  showRecording(overview);
}

/** @param {Overview} overview */
function showTrouble({ findings, alarms, status, time }) {
  const others = causesFirst(findings).filter(finding => finding.where !== "alarm");
  const unlisted = status.activeAlarms - alarms.filter(alarm => alarm.until === null).length;
  const items = alarms.map(({ name, text, since, until, value, unit }) => make(
    "li",
    { class: "signed", "data-level": until === null ? "attention" : "ended" },
    make("a", alarmLink(name, since, until), name),
    make("p", {}, text, until === null && value !== null ? `; now ${figure(value)} ${unit}` : ""),
    make("p", { class: "note" }, moment(since), until === null ? ", for " : ", ended after ", lasted(since, until ?? time))));
  show(part("alarm-count"), `${whole(status.activeAlarms)} standing`, unlisted > 0 ? `, ${whole(unlisted)} not listed` : "");
  show(part("finding-list"), ...others.map(findingItem));
  show(part("alarm-list"), ...(items.length > 0 ? items : [make("li", { class: "note" }, "No alarm since its start.")]));
}

/** @type {(from: number, to: number) => string} */
const lasted = (from, to) => duration(Math.max(to - from, 1e6));

/** @param {Overview} overview */
function showRecording({ findings, status, rates }) {
  /** @param {string} where */
  const levelOf = where => findings.find(finding => finding.where === where)?.level ?? "good";
  /** @type {(where: string, name: string, address: string) => HTMLElement} */
  const heading = (where, name, address) =>
    make("th", { scope: "row", class: "signed", "data-level": levelOf(`${where} ${name}`), title: address }, name);
  /** @type {<Part extends { name: string, problem: string | null }>(where: string, parts: Part[]) => Part[]} */
  const troubleFirst = (where, parts) => {
    const [down, up] = [parts.filter(each => each.problem !== null), parts.filter(each => each.problem === null)];
    /** @param {{ name: string }} each */
    const isWell = each => Number(levelOf(`${where} ${each.name}`) === "good");
    return [...down, ...up.sort((a, b) => isWell(a) - isWell(b))];
  };

  show(part("sources"), ...troubleFirst("source", status.sources).map(({ name, address, problem, sensors, counters }) => make(
    "tr",
    {},
    heading("source", name, address),
    cell("Sensors", whole(sensors)),
    cell("Values/s", problem === null ? whole(rates[name] ?? 0) : "down", problem !== null),
    cell("Gaps", whole(counters.gaps)))));

  const { bytes, capacityBytes } = status.spool;
  const eviction = findings.find(finding => finding.kind === "evicted");
  part("spool").dataset.level = eviction?.level ?? levelOf("spool");
  show(
    part("spool"),
    make("p", { class: "note" }, "Spool"),
    make("b", { class: "signed" }, scaled(bytes, "B")),
    make("meter", { value: String(bytes), max: String(capacityBytes), "aria-label": "How full the spool is" }),
    make("p", { class: "note" }, `of ${scaled(capacityBytes, "B")}`, eviction ? "; it has dropped rows" : ""));

  show(part("ledger"), ...troubleFirst("database", status.databases).map(({ name, address, ledger }) =>
    make("tr", {}, heading("database", name, address), ...(ledger ? ledgerCells(ledger) : []))));
}

/** @param {Ledger} ledger */
function ledgerCells({ received, stored, waiting, dropped, lagSeconds }) {
  const causes = Object.entries(dropped).filter(([, rows]) => rows > 0).map(([cause, rows]) => `${whole(rows)} ${cause}`);
  return [
    cell("Received", whole(received)),
    cell("Stored", whole(stored)),
    cell("Waiting", whole(waiting)),
    cell("Dropped", causes.join(", ") || "0", causes.length > 0),
    cell("Lag", lagSeconds < 1 ? "< 1 s" : duration(lagSeconds * 1e6)),
  ];
}

/**
 * @param {string} label For a narrow screen, where the table has no heading.
 * @param {string} text
 */
const cell = (label, text, isWrong = false) => make("td", { "data-label": label, ...(isWrong && { class: "wrong" }) }, text);
