const charts = JSON.parse(document.getElementById("charts").textContent);
const choice = document.getElementById("series");

// From a year before the first value that differs. On a chart of all years, one new week cannot be seen.
function recentPart(stored, given) {
  const inUse = new Map(stored.x.map((day, n) => [day, stored.y[n]]));
  const firstChange = given.x.find((day, n) => inUse.get(day) !== given.y[n]) ?? given.x[0];
  const start = new Date(firstChange);
  start.setUTCFullYear(start.getUTCFullYear() - 1);
  return [stored, given].map(({ x, y }) => {
    const isRecent = (_, n) => new Date(x[n]) >= start;
    return { x: x.filter(isRecent), y: y.filter(isRecent) };
  });
}

function draw() {
  const [stored, given] = recentPart(...charts[choice.value]);
  const traces = [
    { ...stored, name: "Stored", mode: "lines", line: { color: "#55626d", width: 1.5 } },
    { ...given, name: "This file", mode: "markers", marker: { color: "#d55e00", size: given.x.length > 200 ? 3 : 6 } },
  ];
  const layout = {
    height: 300,
    margin: { l: 45, r: 10, t: 10, b: 30 },
    showlegend: true,
    legend: { orientation: "h" },
    xaxis: { type: "date" },
    yaxis: { rangemode: "tozero" },
  };
  Plotly.newPlot("chart", traces, layout, { responsive: true, displayModeBar: false });
}

choice.addEventListener("change", draw);
draw();
