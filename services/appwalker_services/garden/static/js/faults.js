// The club's pages that meet a failed request badly.

const post = (form) => fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });

/** `withBug` sends the form while its bug is in. */
function onSend(selector, hasBug, withBug) {
  on(selector, "submit", async (event) => {
    const form = event.target;
    event.preventDefault();
    if (!hasBug) return sendOnce(form);
    if (form.dataset.sending) return;
    form.dataset.sending = "yes";
    say(form, "");
    await withBug(form);
    delete form.dataset.sending;
  });
}

onSend("#suggestions", bug("suggestion-thanks"), async (form) => {
  const response = await post(form).catch(() => null);
  if (response?.status === 422) return say(form, (await response.json()).message);
  form.reset();
  say(form, "Thank you. The committee has received it.");
});

onSend("#questions", bug("question-silent"), async (form) => {
  const response = await post(form).catch(() => null);
  if (!response) return;
  if (response.ok) form.reset();
  say(form, (await response.json()).message);
});

onSend("#reports", bug("report-emptied"), async (form) => {
  const response = await post(form).catch(() => null);
  if (response?.status !== 422) form.reset();
  say(form, response?.status < 500 ? (await response.json()).message : "That could not be saved.");
});

async function list(name, onFailure) {
  const entries = await ask(`/api/club/faults/${name}`);
  if (!Array.isArray(entries)) return onFailure();
  $("#entries").append(...entries.map((textContent) => Object.assign(document.createElement("li"), { textContent })));
  say("#entries", "");
}

const apologise = () => say("#entries", "This list could not be loaded. Please try again.");

page("talks", () => list("talks", () => bug("talks-spinner") || apologise()));
page("tips", () => list("tips", () => (bug("tips-blank") ? document.body.replaceChildren() : apologise())));
