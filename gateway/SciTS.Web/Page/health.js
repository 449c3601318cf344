// The verdict, the alarms, and the way from the sources to the databases.
import { liveLink } from "./choice.js";
import { make, part, show } from "./dom.js";
import { duration, moment, scaled, whole } from "./format.js";

/** @type {Record<Level, string>} */
const HEADLINES = {
  good: "No data is being lost",
  attention: "No loss, but take a look",
  lost: "Data was lost recently",
  unrecorded: "Data is not being recorded",
  losing: "Data is being lost",
};

/** @param {Overview} overview */
export function showHealth(overview) {
  const { findings, status, time } = overview;
  const level = findings[0]?.level ?? "good";
  const allWell = make("li", {}, "Every source is read, every database keeps up, and no alarm stands.");
  showVerdict(...verdictOf(level, overview.bannerAlarm), findings.length > 0 ? findings.map(findingItem) : [allWell]);
  const waiting = status.listedAlarms.unacknowledged;
  show(part("waiting-count"), waiting > 0 ? `${whole(waiting)} to acknowledge` : "");
  show(part("gateway"), status.name);
  show(part("clock"), `${moment(time)} UTC`);
  showAlarms(overview);
  showRecording(overview);
}

/**
 * Loss of data comes before an alarm of the same colour.
 * @param {Level} level
 * @param {Overview["bannerAlarm"]} alarm
 * @returns {[Level | Severity, string]}
 */
function verdictOf(level, alarm) {
  if (alarm?.severity === "major" && level !== "losing" && level !== "unrecorded") return ["major", `Major alarm: ${alarm.where}`];
  return alarm && level === "attention" ? ["minor", `Alarm: ${alarm.where}`] : [level, HEADLINES[level]];
}

/**
 * @param {string} reason
 * @param {boolean} hasOldNews
 */
export function showSilence(reason, hasOldNews) {
  const warning = hasOldNews ? " All below is as it was at the time shown." : "";
  showVerdict("unrecorded", "No contact with the gateway", [make("li", {}, `${reason} Data may be lost unseen.${warning}`)]);
}

/**
 * @param {Level | Severity} level
 * @param {string} headline
 * @param {HTMLElement[]} items
 */
function showVerdict(level, headline, items) {
  part("verdict").dataset.level = level;
  document.title = `${headline} · SciTS`;
  show(part("headline"), headline);
  show(part("findings"), ...items);
}

/** @param {Overview["findings"][number]} finding */
const findingItem = ({ level, where, what, sensor }) => make(
  "li",
  { class: "signed", "data-level": level },
  make("a", sensor === null ? {} : liveLink(sensor), make("b", {}, where), " ", what));

/** @param {Overview} overview */
function showAlarms({ alarms, status, time }) {
  const unlisted = status.activeAlarms - alarms.filter(alarm => alarm.until === null).length;
  const items = alarms.map(({ sensor, name, text, since, until }) => make(
    "li",
    { class: "signed", "data-level": until === null ? "attention" : "ended" },
    make("a", liveLink(sensor), name),
    make("p", {}, text),
    make("p", { class: "note" }, moment(since), until === null ? ", for " : ", ended after ", lasted(since, until ?? time))));
  show(part("alarm-count"), `${whole(status.activeAlarms)} standing`, unlisted > 0 ? `, ${whole(unlisted)} not listed` : "");
  show(part("alarm-list"), ...(items.length > 0 ? items : [make("li", { class: "note" }, "None since the gateway started.")]));
}

/** @type {(from: number, to: number) => string} */
const lasted = (from, to) => duration(Math.max(to - from, 1e6));

/** @param {Overview} overview */
function showRecording({ findings, status, rates }) {
  /** @param {string} where */
  const signOf = where => ({ class: "signed", "data-level": findings.find(finding => finding.where === where)?.level ?? "good" });

  show(part("sources"), ...status.sources.map(({ name, address, problem, sensors, counters }) => make(
    "tr",
    {},
    make("td", { ...signOf(`source ${name}`), title: address }, name),
    cell(whole(sensors)),
    problem === null ? cell(whole(rates[name] ?? 0)) : cell("down", true),
    cell(whole(counters.gaps)))));

  const { bytes, capacityBytes } = status.spool;
  show(
    part("spool"),
    make("p", { class: "note" }, "Spool"),
    make("b", signOf("spool"), scaled(bytes, "B")),
    make("meter", { value: String(bytes), max: String(capacityBytes), "aria-label": "How full the spool is" }),
    make("p", { class: "note" }, `of ${scaled(capacityBytes, "B")}`));

  show(part("ledger"), ...status.databases.map(({ name, address, ledger }) =>
    make("tr", {}, make("td", { ...signOf(`database ${name}`), title: address }, name), ...(ledger ? ledgerCells(ledger) : []))));
}

/** @param {Ledger} ledger */
function ledgerCells({ received, stored, waiting, dropped, lagSeconds }) {
  const causes = Object.entries(dropped).filter(([, rows]) => rows > 0).map(([cause, rows]) => `${whole(rows)} ${cause}`);
  return [
    ...[received, stored, waiting].map(rows => cell(whole(rows))),
    cell(causes.join(", ") || "0", causes.length > 0),
    cell(lagSeconds < 1 ? "< 1 s" : duration(lagSeconds * 1e6)),
  ];
}

/** @param {string} text */
const cell = (text, isWrong = false) => make("td", isWrong ? { class: "wrong" } : {}, text);
