const search = document.getElementById("search");
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().trim();

search.addEventListener("input", () => {
  const wanted = plain(search.value);
  const rows = [...document.querySelectorAll(".regions li")];
  const names = (row) => `${row.querySelector("a").textContent}, ${row.dataset.towns}`;
  for (const row of rows) row.hidden = !plain(names(row)).includes(wanted);
  for (const group of document.querySelectorAll(".part, .part details")) {
    group.hidden = !group.querySelector(".regions li:not([hidden])");
    if (group.matches("details")) group.open = wanted !== "";
  }
  document.body.classList.toggle("searching", wanted !== "");
  document.getElementById("found").textContent = wanted && `${rows.filter((row) => !row.hidden).length} found`;
});
