"use strict";

function draw(element) {
  const { unit, times, warmUp, lines } = JSON.parse(element.dataset.spec);
  const traces = lines.map(({ name, colour, dotted, values }) => ({
    name,
    x: times,
    y: values,
    mode: "lines",
    line: { color: colour, width: 2, dash: dotted ? "dot" : "solid" },
  }));
  const top = lines.reduce((most, line) => Math.max(most, ...line.values), 0) || 1;
  const axis = (text, range) => ({ title: { text, standoff: 8 }, range, exponentformat: "SI", gridcolor: "#e9ecf0", zeroline: false });
  const shade = { type: "rect", x0: 0, x1: warmUp, yref: "paper", y0: 0, y1: 1, layer: "below", fillcolor: "#1b24300d", line: { width: 0 } };
  return Plotly.newPlot(element, traces, {
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#39434f" },
    margin: { t: 28, r: 8, b: 40, l: 56 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", font: { size: 10 } },
    hovermode: "x unified",
    hoverlabel: { namelength: -1 },
    shapes: [shade],
    xaxis: axis("Simulated seconds", [0, times.at(-1)]),
    // A little below zero, so that a line at zero shows.
    yaxis: { ...axis(unit, [-0.02 * top, 1.08 * top]), hoverformat: ",.3~r" },
  }, { responsive: true, displayModeBar: false });
}

Promise.all([...document.querySelectorAll(".chart")].map(draw)).finally(() => document.body.classList.add("drawn"));
