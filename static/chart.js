const PIXELS_A_TICK = 85;
const FEWEST_TICKS = 3;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

function drawCharts() {
  const style = getComputedStyle(document.documentElement);
  // Colours are named by CSS variable, so that light and dark come from the style sheet alone.
  const inColour = (key, value) =>
    key.endsWith("color") && value.startsWith("var(") ? style.getPropertyValue(value.slice(4, -1)).trim() : value;
  for (const plot of document.querySelectorAll(".plot")) {
    const figure = JSON.parse(plot.nextElementSibling.textContent, inColour);
    figure.layout.xaxis.nticks = Math.max(Math.floor(plot.clientWidth / PIXELS_A_TICK), FEWEST_TICKS);
    Plotly.react(plot, figure.data, figure.layout, { responsive: true, displayModeBar: false });
  }
}

// A picture leaves the page behind, so it needs the title, the legend and a background of its own.
function downloadImage(button) {
  const { data, layout } = button.closest("figure").querySelector(".plot");
  const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  const picture = {
    ...layout,
    title: { text: plain(document.title), subtitle: { text: plain(button.dataset.title) }, x: 0.03, xanchor: "left" },
    margin: { l: 40, r: 30, t: 100, b: 30 },
    paper_bgcolor: getComputedStyle(document.body).backgroundColor,
    showlegend: true,
    legend: { orientation: "h" },
    xaxis: { ...layout.xaxis, nticks: 12 },
  };
  Plotly.downloadImage({ data, layout: picture }, { format: "png", width: 1200, height: 675, scale: 2, filename: "flu-detector" });
}

for (const button of document.querySelectorAll(".downloads button")) {
  button.hidden = false;
  button.addEventListener("click", () => downloadImage(button));
}
darkScheme.addEventListener("change", drawCharts);
drawCharts();
