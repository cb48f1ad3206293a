// The secretary's lists, and the two pages that have accounts.

on("#entry", "submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const sending = sendOnce(form);
  if (form.dataset.name === "swaps" && bug("swap-double")) delete form.dataset.sending;
  const answer = await sending;
  if (!answer) return;
  const row = $("#row").content.firstElementChild.cloneNode(true);
  row.dataset.id = answer.id;
  row.prepend(...answer.cells.map((textContent) => Object.assign(document.createElement("td"), { textContent })));
  $("tbody").prepend(row);
});

$("tbody")?.addEventListener("click", async ({ target }) => {
  const row = target.closest(".delete")?.closest("tr");
  if (!row || !(bug("swap-delete") || confirm("Delete this swap?"))) return;
  const response = await fetch(`/api/club/validation/swaps/${row.dataset.id}/delete`, { method: "POST" }).catch(() => null);
  say("tbody", response?.ok ? "Deleted." : "That could not be deleted. Please try again.");
  if (response?.ok) row.remove();
});

const place = $("#outside")?.dataset.name;

function show(isInside) {
  $("#outside").hidden = isInside;
  $("#inside").hidden = !isInside;
}

on("#sign-up, #log-in", "submit", async (event) => {
  event.preventDefault();
  const letsIn = place === "library" || event.target.id === "log-in";
  if (!((await sendOnce(event.target)) && letsIn)) return;
  sessionStorage.setItem(place, "inside");
  say(event.target, "");
  show(true);
});

on("#log-out", "click", () => {
  if (!(place === "library" && bug("library-logout"))) sessionStorage.removeItem(place);
  show(false);
});

if (place) show(sessionStorage.getItem(place) === "inside");
