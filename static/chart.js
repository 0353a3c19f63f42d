for (const chart of document.querySelectorAll("[data-figure]")) {
  const figure = JSON.parse(document.getElementById(chart.dataset.figure).textContent);
  Plotly.newPlot(chart, figure.data, figure.layout, { responsive: true, displayModeBar: false });
}
