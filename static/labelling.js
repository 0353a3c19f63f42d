const queue = JSON.parse(document.getElementById("queue").textContent);
const form = document.getElementById("labelling");
const buttons = form.querySelectorAll("button");
const status = document.getElementById("position");
let position = 0;
let saving = false;

function show() {
  if (position === queue.length) return location.reload();
  document.getElementById("post").textContent = queue[position][1];
  status.textContent = `Post ${position + 1} of ${queue.length}`;
}

async function save(meaning) {
  // A second key before the next post shows would label a post that nobody has read.
  if (saving || position === queue.length) return;
  saving = true;
  const body = new FormData(form);
  body.set("post", queue[position][0]);
  body.set("meaning", meaning);
  const reply = await fetch(location.href, { method: "POST", body }).catch(() => null);
  saving = false;
  if (reply?.status !== 204) {
    status.textContent = "That label was not saved. Reload the page.";
    return;
  }
  position += 1;
  show();
}

buttons.forEach((button) => button.addEventListener("click", () => save(button.value)));
document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  if (event.key.toLowerCase() === "u" && position > 0 && !saving) {
    position -= 1;
    show();
  }
  buttons[Number(event.key) - 1]?.click();
});
show();
