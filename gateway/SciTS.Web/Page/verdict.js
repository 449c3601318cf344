// The banner. It claims no more than the gateway knows.
import { liveLink } from "./address.js";
import { make, part, show } from "./dom.js";
import { moment, whole } from "./format.js";

const MOST_IN_BANNER = 3;

/** The findings of these kinds explain others, as a dead node does the incomplete events of the rest. */
const CAUSES = ["down", "hangs", "failed"];

/** @type {Record<Level, string>} */
const HEADLINES = {
  good: "No data is being lost",
  attention: "No loss, but take a look",
  lost: "Data was lost recently",
  unrecorded: "Data is not being recorded",
  losing: "Data is being lost",
};

/** @param {Overview} overview */
export function showVerdict(overview) {
  const { findings, status, time } = overview;
  const [level, headline] = verdictOf(overview);
  const named = level === "major" || level === "minor" ? findings.filter(finding => finding.where === "alarm") : [];
  const items = [...new Set([...named, ...causesFirst(findings)])].slice(0, MOST_IN_BANNER).map(findingItem);
  const allWell = make("li", {}, "Every source is read, every database keeps up, and no alarm stands.");
  showBanner(level, headline, items.length > 0 ? items : [allWell]);
  const rest = findings.length - MOST_IN_BANNER;
  show(part("more-findings"), rest > 0 ? `and ${whole(rest)} more` : "");
  show(part("all-findings"), findings.length > 1 ? `${whole(findings.length)} findings` : "");
  const waiting = status.listedAlarms.unacknowledged;
  show(part("waiting-count"), waiting > 0 ? `${whole(waiting)} new` : "");
  show(part("gateway"), status.name);
  show(part("clock"), `${moment(time)} UTC`);
}

/**
 * @param {string} reason
 * @param {boolean} hasOldNews
 */
export function showSilence(reason, hasOldNews) {
  const lines = [reason, "Data may be lost unseen.", ...(hasOldNews ? ["All below is as it was at the time shown."] : [])];
  showBanner("unrecorded", "No contact with the gateway", lines.map(line => make("li", {}, line)));
  ["more-findings", "all-findings"].forEach(id => show(part(id)));
}

/** @param {Finding[]} findings The worst first. */
export const causesFirst = findings =>
  [...findings].sort((a, b) => Number(CAUSES.includes(b.kind)) - Number(CAUSES.includes(a.kind)));

/** @param {Finding} finding */
export const findingItem = ({ level, where, what, sensor }) => make(
  "li",
  { class: "signed", "data-level": level },
  make("a", sensor === null ? {} : liveLink(sensor), make("b", {}, where)), " ", what);

/**
 * Loss of data comes before an alarm of the same colour.
 * @param {Overview} overview
 * @returns {[Level | Severity, string]}
 */
function verdictOf({ findings, bannerAlarm: alarm }) {
  const level = findings[0]?.level ?? "good";
  if (level === "losing" || level === "unrecorded") return [level, HEADLINES[level]];
  if (alarm?.severity === "major") return ["major", `Major alarm: ${alarm.where}`];
  if (level !== "attention") return [level, HEADLINES[level]];
  if (alarm) return ["minor", `Alarm: ${alarm.where}`];
  return [level, findings.some(finding => finding.mayHideLoss) ? "Data may be lost unseen" : HEADLINES[level]];
}

/** @type {(level: Level | Severity, headline: string, items: HTMLElement[]) => void} */
function showBanner(level, headline, items) {
  part("verdict").dataset.level = level;
  part("headline").classList.toggle("long", headline.length > 28);
  document.title = `${headline} · SciTS`;
  show(part("headline"), headline);
  show(part("findings"), ...items);
}
