// Shows that a form is under way, puts a replay's outcome beside its button, and presses buttons by key.
(() => {
  const ELSEWHERE = "input, textarea, select, dialog";

  function occupy(form, button) {
    const words = button.textContent;
    form.ariaBusy = button.ariaDisabled = "true";
    if (button.dataset.busy) button.textContent = button.dataset.busy;
    return () => {
      form.ariaBusy = button.ariaDisabled = null;
      if (button.dataset.busy) button.textContent = words;
    };
  }

  async function answerInPlace(form) {
    const place = form.querySelector(".answer");
    place.replaceChildren();
    const body = new URLSearchParams(new FormData(form));
    const answer = await live.load(form.getAttribute("action"), { method: "POST", body }).catch(() => null);
    const textContent = answer ? `The server answered ${answer.status}.` : "App Walker does not answer.";
    const fault = Object.assign(document.createElement("p"), { className: "fault", textContent });
    place.replaceChildren(...(answer?.page.querySelector("#answer")?.childNodes ?? [fault]));
    if (!form.dataset.then) return;
    history.replaceState(null, "", form.dataset.then);
    await live.refresh();
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.ariaBusy) return event.preventDefault();
    const release = occupy(form, event.submitter ?? form.querySelector("button"));
    if (form.hasAttribute("data-in-place")) {
      event.preventDefault();
      answerInPlace(form).finally(release);
    } else addEventListener("pageshow", release, { once: true }); // the back button brings this page back as it was
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.closest(ELSEWHERE)) return;
    document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
  });

  const queue = document.querySelector(".queue ul");
  const current = queue?.querySelector("[aria-current]");
  if (current) queue.scrollTop = current.offsetTop - queue.clientHeight / 3;
})();
