// Asks for the overview every second. Old news must never look like good news.
import { expectAlarmHistoryToChange, refreshAlarmHistory, startAlarmHistory } from "./alarm-history.js";
import { refreshAlarmList, startAlarmList } from "./alarm-list.js";
import { showsAlarms } from "./choice.js";
import { part } from "./dom.js";
import { reasonOf } from "./format.js";
import { ask } from "./gateway.js";
import { showHealth, showSilence } from "./health.js";
import { showPrograms } from "./programs.js";
import { search, startSearch } from "./search.js";
import { offerDatabases, startViewer } from "./viewer.js";

const PAUSE_MS = 1000;
const PATIENCE_MS = 5000;

let newest = 0;
let newsAt = performance.now();
let sensorsSearched = -1;

async function refresh() {
  /** @type {Overview} */
  const overview = await (await ask("overview", {}, AbortSignal.timeout(PATIENCE_MS))).json();
  if (overview.time === newest) throw new Error("The gateway answers, but has stopped working.");
  newest = overview.time;
  await refreshAlarms();
  newsAt = performance.now();
  document.body.classList.remove("out-of-touch");
  showHealth(overview);
  showPrograms(overview.programs);
  offerDatabases(overview.status.databases.map(database => database.name));

  const sensors = overview.status.sources.reduce((sum, source) => sum + source.sensors, 0);
  if (sensors !== sensorsSearched) search();
  sensorsSearched = sensors;
}

async function refreshAlarms() {
  if (!showsAlarms()) return;
  refreshAlarmHistory();
  await refreshAlarmList(newest, AbortSignal.timeout(PATIENCE_MS));
}

function showView() {
  part("alarms-view").hidden = !showsAlarms();
  part("health-view").hidden = showsAlarms();
  part("to-alarms").ariaCurrent = String(showsAlarms());
  part("to-health").ariaCurrent = String(!showsAlarms());
}

showView();
addEventListener("hashchange", showView);
startAlarmHistory();
startAlarmList(expectAlarmHistoryToChange);
startSearch();
startViewer();
for (;;) {
  await refresh().catch(error => {
    if (performance.now() - newsAt < PATIENCE_MS) return;
    document.body.classList.add("out-of-touch");
    showSilence(reasonOf(error), newest > 0);
  });
  await new Promise(resolve => setTimeout(resolve, PAUSE_MS));
}
