// What every page's script uses, the bug switch first.

const fixedBugs = document.querySelector("meta[name=fixed-bugs]").content.split(" ");
const bug = (id) => !fixedBugs.includes(id);

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const on = (selector, type, listener) => $$(selector).forEach((one) => one.addEventListener(type, listener));
const pounds = (amount) => `£${amount.toFixed(2)}`;

function page(name, start) {
  if (document.body.dataset.page === name) start();
}

/** Writes to the status line of the card that holds `selector`, which may also be an element. */
function say(selector, text) {
  const element = typeof selector === "string" ? $(selector) : selector;
  element.closest("section, .card").querySelector(".status").textContent = text;
}

/** Never rejects, so that a failed request is one bug and not two. */
async function ask(url, options) {
  try {
    const response = await fetch(url, options);
    return response.status === 204 ? {} : await response.json();
  } catch {
    return { message: "The nursery could not be reached." };
  }
}

function send(form) {
  const fields = new URLSearchParams(new FormData(form));
  say(form, "");
  return form.method === "post" ? ask(form.action, { method: "POST", body: fields }) : ask(`${form.action}?${fields}`);
}

on("form[data-fetch]", "submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  say(form, (await send(form)).message);
});

on("[data-post]", "click", async ({ currentTarget: button }) => {
  say(button, (await ask(button.dataset.post, { method: "POST" })).message);
});

on(".ripples", "pointerdown", ({ currentTarget: button }) => {
  const ripple = Object.assign(document.createElement("span"), { className: "ripple" });
  ripple.addEventListener("animationend", () => ripple.remove());
  button.append(ripple);
});
