const charts = JSON.parse(document.getElementById("charts").textContent);
const choice = document.getElementById("series");

function draw() {
  const [stored, given] = charts[choice.value];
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
