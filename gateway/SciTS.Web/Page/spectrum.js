// A receiver's spectrum and its channels' rates. It asks the gateway by itself, and touches nothing outside #spectrum.
import { drawMap, showSuspects } from "./channel-map.js";
import { find, make, part, show } from "./dom.js";
import { reasonOf, scaled, whole } from "./format.js";
import { ask } from "./gateway.js";
import { drawCurve } from "./spectrum-curve.js";

const PAUSE_MS = 1000;
const PAUSE_WITHOUT_RECEIVER_MS = 3000;
const PATIENCE_MS = 10_000;

const section = part("spectrum");
const receiverChoice = find("spectrum-receiver", HTMLSelectElement);
const channelChoice = find("spectrum-channel", HTMLInputElement);
const allChannels = part("spectrum-all");
const logScale = part("spectrum-log");

/** Counts the requests, so that a slow answer never replaces a newer one. */
let asked = 0;

/** @returns {number | null} */
const chosenChannel = () => (channelChoice.value !== "" && channelChoice.validity.valid ? channelChoice.valueAsNumber : null);

/** @param {number | null} channel */
function choose(channel) {
  channelChoice.value = `${channel ?? ""}`;
  refresh();
}

async function refresh() {
  const request = ++asked;
  const channel = chosenChannel();
  try {
    const parameters = { receiver: receiverChoice.value, channel: `${channel ?? ""}` };
    /** @type {SpectrumAnswer} */
    const answer = await (await ask("spectrum", parameters, AbortSignal.timeout(PATIENCE_MS))).json();
    if (request === asked) await showAnswer(answer, channel);
  } catch (error) {
    if (request === asked) showProblem(reasonOf(error));
  }
}

/**
 * The last picture stays, in grey, since it is the final spectrum of a run that has ended.
 * @param {string | null} problem
 */
function showProblem(problem) {
  section.classList.toggle("stale", problem !== null);
  show(part("spectrum-problem"), ...(problem === null ? [] : [`Not live. ${problem}`]));
}

/**
 * @param {SpectrumAnswer} answer
 * @param {number | null} channel
 */
async function showAnswer({ receivers, receiver, spectrum, channels, problem }, channel) {
  section.hidden = receiver === null;
  show(receiverChoice, ...receivers.map(name => make("option", { value: name }, name)));
  receiverChoice.value = receiver ?? "";
  receiverChoice.hidden = receivers.length < 2;
  showProblem(problem);
  if (!spectrum || !channels) return;

  part("spectrum-cards").hidden = false;
  channelChoice.max = `${spectrum.channelCounts.length - 1}`;
  allChannels.setAttribute("aria-pressed", `${channel === null}`);
  showFigures(spectrum, channels, channel);
  showSuspects(part("suspects"), channels, channel);
  await Promise.all([
    drawCurve(part("spectrum-curve"), spectrum, logScale.getAttribute("aria-pressed") === "true"),
    drawMap(part("channel-map"), channels, channel, choose),
  ]);
}

/**
 * @param {Spectrum} spectrum
 * @param {ChannelRates} channels
 * @param {number | null} channel
 */
function showFigures({ seconds, channelCounts, summed, ofChannel }, { rates, seconds: lately }, channel) {
  /** @param {number[]} values */
  const ofChoice = values => (channel === null ? values.reduce((sum, value) => sum + value, 0) : values[channel] ?? 0);
  const rate = scaled(ofChoice(rates), "Hz");
  show(part("spectrum-title"), channel === null ? "All channels" : `Channel ${channel}`);
  show(part("spectrum-facts"), `${whole(ofChoice(channelCounts))} events in ${clockTime(seconds)}, now at ${rate}`);
  show(part("map-facts"), `in Hz, over the last ${whole(lately)} s`);
  part("spectrum-key").hidden = ofChannel.length === 0;
  part("no-histogram").hidden = summed.length > 0;
  logScale.hidden = summed.length === 0;
}

/** @param {number} seconds */
function clockTime(seconds) {
  const minutesAndSeconds = new Date(seconds * 1000).toISOString().slice(14, 19);
  return `${Math.floor(seconds / 3600)}:${minutesAndSeconds}`;
}

receiverChoice.addEventListener("change", () => {
  part("spectrum-cards").hidden = true;
  choose(null);
});
channelChoice.addEventListener("input", refresh);
allChannels.addEventListener("click", () => choose(null));
logScale.addEventListener("click", () => {
  logScale.setAttribute("aria-pressed", `${logScale.getAttribute("aria-pressed") !== "true"}`);
  refresh();
});
part("suspects").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLButtonElement) choose(Number(target.value));
});

for (;;) {
  if (!document.hidden && !part("health-view").hidden) await refresh();
  await new Promise(resolve => setTimeout(resolve, section.hidden ? PAUSE_WITHOUT_RECEIVER_MS : PAUSE_MS));
}
