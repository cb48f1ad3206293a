// The club's lists.

on("#find-member", "input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of $$("#members tr")) {
    const { first, last } = row.dataset;
    const names = bug("members-search") ? [first, last] : [`${first} ${last}`];
    row.hidden = !names.some((name) => name.toLowerCase().includes(wanted));
  }
});

on("#swap-kind", "change", ({ target }) => {
  for (const card of $$("#swaps .card")) card.hidden = Boolean(target.value) && card.dataset.kind !== target.value;
});

function showJob(title) {
  const row = $("#jobs li").cloneNode(true);
  row.querySelector("b").textContent = title;
  $("#jobs").append(row);
}

const countJobs = () => ($("#job-count").textContent = `Total jobs: ${$$("#jobs li").length}`);
const ownJobs = () => JSON.parse(localStorage.getItem("jobs") ?? "[]");

if ($("#jobs")) {
  ownJobs().forEach(showJob);
  countJobs();
}

on("#add-job", "submit", (event) => {
  event.preventDefault();
  const title = $("#job").value.trim();
  if ($$("#jobs b").some((one) => one.textContent === title)) return say("#jobs", "That job is already on the list.");
  localStorage.setItem("jobs", JSON.stringify([...ownJobs(), title]));
  showJob(title);
  if (!bug("rota-count")) countJobs();
  event.target.reset();
  say("#jobs", "Job added.");
});

function showFrost() {
  const isOn = localStorage.getItem("frost") === "on";
  $("#frost").ariaChecked = String(isOn);
  $("#frost").classList.toggle("quiet", !isOn);
}

if ($("#frost")) showFrost();

on("#frost", "click", ({ target }) => {
  localStorage.setItem("frost", bug("reminders-toggle") || target.ariaChecked === "false" ? "on" : "off");
  showFrost();
});
