"use strict";

// Plotly reads tags in labels, and these come from users and servers.
const plain = text => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const category = text => plain(text).replace(/^(Q\d): (.*?), /, "$1: $2<br>");

// Shapes tell the databases apart where colour does not, as in print.
const shapes = ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x"];
const colours = [];

function shapeOf(colour) {
  if (!colours.includes(colour)) colours.push(colour);
  return shapes[colours.indexOf(colour) % shapes.length];
}

function lineTrace({ name, colour, points, dashed }) {
  return {
    name: plain(name),
    legendgroup: colour,
    showlegend: !dashed,
    mode: points.length > 40 ? "lines" : "lines+markers",
    cliponaxis: false,
    x: points.map(point => point.x),
    y: points.map(point => point.y),
    line: { color: colour, width: 2, dash: dashed ? "dash" : "solid" },
    marker: { size: typeof points[0].x === "string" ? 8 : 5, symbol: shapeOf(colour) + (dashed ? "-open" : "") },
    error_y: {
      visible: points.some(point => point.interval),
      array: points.map(({ y, interval }) => interval && interval.high - y),
      arrayminus: points.map(({ y, interval }) => interval && y - interval.low),
      thickness: 1,
    },
  };
}

function boxTrace({ name, colour, items }) {
  const each = statistic => items.map(item => item.latency[statistic]);
  return {
    type: "box",
    name: plain(name),
    x: items.map(item => category(item.category)),
    lowerfence: each("min"),
    q1: each("p25"),
    median: each("p50"),
    mean: each("mean"),
    q3: each("p75"),
    upperfence: each("max"),
    line: { color: colour, width: 1.5 },
  };
}

function layoutOf(spec) {
  const axis = (title, more) =>
    ({ title: { text: plain(title), standoff: 8 }, automargin: true, gridcolor: "#e9ecf0", zeroline: false, ...more });
  return {
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#39434f" },
    margin: { t: 28, r: 8, b: 40, l: 52 },
    showlegend: true,
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal", font: { size: 10 } },
    hoverlabel: { namelength: -1 },
    boxmode: "group",
    xaxis: axis(spec.xTitle, spec.categories
      ? { type: "category", categoryarray: spec.categories.map(category), showgrid: false }
      : { rangemode: "tozero", exponentformat: "SI" }),
    yaxis: axis(spec.yTitle, spec.boxes.length > 0
      ? { type: "log", dtick: "D2", tickformat: ",~g", hoverformat: ",.3~r" }
      : { rangemode: "tozero", exponentformat: "SI", hoverformat: ",.3~r" }),
  };
}

async function drawAll() {
  for (const element of document.querySelectorAll(".chart")) {
    // One at a time, so that the verdict shows at once and the page scrolls meanwhile.
    await new Promise(resolve => setTimeout(resolve));
    const spec = JSON.parse(element.dataset.spec);
    const traces = [...spec.lines.map(lineTrace), ...spec.boxes.map(boxTrace)];
    await Plotly.newPlot(element, traces, layoutOf(spec), { responsive: true, displayModeBar: false });
  }
}

drawAll().finally(() => document.body.classList.add("drawn"));
