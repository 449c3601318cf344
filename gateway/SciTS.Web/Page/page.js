// Shows the view that the address names, and asks for the overview every second. Old news must never look like good news.
import { shownView } from "./address.js";
import { expectAlarmHistoryToChange, refreshAlarmHistory, startAlarmHistory } from "./alarm-history.js";
import { refreshAlarmList, startAlarmList } from "./alarm-list.js";
import { part } from "./dom.js";
import { reasonOf } from "./format.js";
import { ask } from "./gateway.js";
import { showHealth } from "./health.js";
import { showPrograms } from "./programs.js";
import { offerDatabases } from "./trend-controls.js";
import { reloadTrends, showTrends, startTrends } from "./trends.js";
import { showSilence, showVerdict } from "./verdict.js";

const PAUSE_MS = 1000;
const PATIENCE_MS = 4000;

let newest = 0;
let newsAt = performance.now();
let view = "";

async function refresh() {
  /** @type {Overview} */
  const overview = await (await ask("overview", {}, AbortSignal.timeout(PATIENCE_MS))).json();
  if (overview.time === newest) throw new Error("The gateway answers, but has stopped working.");
  newest = overview.time;
  await refreshAlarms();
  newsAt = performance.now();
  if (document.body.classList.contains("out-of-touch") && view === "trends") reloadTrends();
  document.body.classList.remove("out-of-touch");
  showVerdict(overview);
  showHealth(overview);
  if (view === "health") showPrograms(overview.programs);
  offerDatabases(overview.status.databases.map(database => database.name));
}

async function refreshAlarms() {
  if (view !== "alarms") return;
  refreshAlarmHistory();
  await refreshAlarmList(newest, AbortSignal.timeout(PATIENCE_MS));
}

/** A failure shows with the next second's refresh. */
const refreshAlarmsNow = () => newest > 0 && refreshAlarms().catch(() => {});

function showView() {
  const before = view;
  view = shownView();
  for (const name of ["health", "trends", "alarms"]) {
    part(`${name}-view`).hidden = name !== view;
    part(`to-${name}`).ariaCurrent = String(name === view);
  }

  // The way back to the trends leads to the last one.
  if (view === "trends") part("to-trends").setAttribute("href", location.hash);
  if (view === "trends" && before !== view) reloadTrends();
  else showTrends();
  refreshAlarmsNow();
  if (before === view || before === "") return;
  scrollTo(0, 0);
  part(`${view}-view`).focus({ preventScroll: true });
}

startTrends();
startAlarmHistory();
startAlarmList(() => {
  expectAlarmHistoryToChange();
  refreshAlarmsNow();
});
showView();
addEventListener("hashchange", showView);
for (;;) {
  await refresh().catch(error => {
    if (performance.now() - newsAt < PATIENCE_MS) return;
    document.body.classList.add("out-of-touch");
    showSilence(reasonOf(error), newest > 0);
  });
  await new Promise(resolve => setTimeout(resolve, PAUSE_MS));
}
