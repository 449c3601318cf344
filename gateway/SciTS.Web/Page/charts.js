/** plotly.js is large, and the verdict must not wait for it. */
const loaded = new Promise(resolve => {
  document.head.append(Object.assign(document.createElement("script"), { src: "plotly.js", onload: resolve }));
});

/** @param {string} name One of the style sheet's, as #rrggbb. */
export const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

/**
 * @param {Partial<Plotly.LayoutAxis>} more
 * @returns {Partial<Plotly.LayoutAxis>}
 */
export const axis = more => ({ gridcolor: colour("rule"), zeroline: false, automargin: true, fixedrange: true, ...more });

/**
 * plotly.js reads tags in its labels, so none of a user's or a server's text may be among them.
 * @param {HTMLElement} element
 * @param {Partial<Plotly.PlotData>[]} traces
 * @param {Partial<Plotly.Layout>} layout
 * @param {Partial<Plotly.Config>} behaviour
 */
export async function draw(element, traces, layout, behaviour = {}) {
  await loaded;
  const font = { family: getComputedStyle(document.body).fontFamily, size: 11, color: colour("muted") };
  const look =
    { font, paper_bgcolor: "transparent", plot_bgcolor: "transparent", showlegend: false, margin: { t: 6, r: 4, b: 20, l: 40 } };
  const usual = /** @type {const} */ ({ responsive: true, displayModeBar: false, doubleClick: false, showTips: false });
  return Plotly.react(element, traces, { ...look, ...layout }, { ...usual, ...behaviour });
}
