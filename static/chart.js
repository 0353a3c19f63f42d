const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function drawCharts() {
  const style = getComputedStyle(document.documentElement);
  // Colours are named by CSS variable, so that light and dark come from the style sheet alone.
  const inColour = (key, value) =>
    key.endsWith("color") && value.startsWith("var(") ? style.getPropertyValue(value.slice(4, -1)).trim() : value;
  for (const plot of document.querySelectorAll(".plot")) {
    const figure = JSON.parse(plot.nextElementSibling.textContent, inColour);
    figure.layout.xaxis.nticks = Math.max(Math.floor(plot.clientWidth / 95), 3);
    Plotly.react(plot, figure.data, figure.layout, { responsive: true, displayModeBar: false });
  }
}

darkScheme.addEventListener("change", drawCharts);
drawCharts();
