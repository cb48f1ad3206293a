// How a healthy page of the club sends a form.

/**
 * Sends it once at a time. A failure is said in its card's status line, and what was typed stays.
 * Gives the server's answer, or null where it failed.
 */
async function sendOnce(form) {
  if (form.dataset.sending || !form.reportValidity()) return null;
  form.dataset.sending = "yes";
  say(form, "");
  try {
    const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const answer = await response.json();
    if (response.ok) form.reset();
    say(form, response.status < 500 ? answer.message : "That could not be saved. Please try again.");
    return response.ok ? answer : null;
  } catch {
    say(form, "That could not be saved. Please try again.");
    return null;
  } finally {
    delete form.dataset.sending;
  }
}
