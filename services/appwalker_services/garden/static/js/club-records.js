// The club's books: dates as people write them, the two boards, and the shed's screens.

const entry = (text) => Object.assign(document.createElement("li"), { textContent: text });

for (const time of $$("time")) {
  const day = new Date(bug("talks-day") ? time.textContent : `${time.textContent}T00:00`);
  time.textContent = day.toLocaleDateString("en-GB", { dateStyle: "long" });
}

document.querySelector("#board")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const title = form.elements.title.value.trim();
  if ((await sendOnce(form)) && form.dataset.lists === "yes") document.querySelector("#entries").append(entry(title));
});

const shed = document.querySelector("#shed");
const shopping = JSON.parse(localStorage.getItem("shopping")) ?? ["Twine", "Plant labels"];

function showSprinklers() {
  for (const [index, box] of shed.querySelectorAll("input").entries()) {
    box.checked = localStorage.getItem(`sprinkler ${index}`) === "true";
    box.onchange = () => bug("sprinklers-forget") || localStorage.setItem(`sprinkler ${index}`, box.checked);
  }
}

function showShopping() {
  const [form, list] = shed.querySelectorAll("form, ul");
  list.append(...shopping.map(entry));
  form.onsubmit = (event) => {
    event.preventDefault();
    const item = form.elements.title.value.trim();
    if (!item) return say(form, "The item is required.");
    if (shopping.includes(item)) return say(form, "That item is already on the list.");
    shopping.push(item);
    if (!bug("shopping-memory")) localStorage.setItem("shopping", JSON.stringify(shopping));
    list.append(entry(item));
    form.reset();
    say(form, "");
  };
}

function showShed() {
  const isShopping = location.hash === "#/shopping";
  shed.replaceChildren(document.querySelector(isShopping ? "#shopping" : "#sprinklers").content.cloneNode(true));
  (isShopping ? showShopping : showSprinklers)();
}

if (shed) {
  if (!location.hash) history.replaceState(null, "", "#/sprinklers");
  addEventListener("hashchange", showShed);
  showShed();
}
