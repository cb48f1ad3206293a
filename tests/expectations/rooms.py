"""An app for booking rooms that keeps its data in memory, and one that keeps notes on its server."""

# ruff: noqa: E501 (the page's own script)

from html import escape

from tests.support.sites import redirect

_ROOMS = """
<style>.card { border: 1px solid; margin: 4px; padding: 8px } #toast { position: fixed; bottom: 0 }</style>
<nav><a href="/">Bookings</a> <a href="/rooms">Rooms</a>
  <select aria-label="Role"><option>Member</option><option>Admin</option></select></nav>
<main></main><div id="toast" role="status"></div>
<dialog aria-label="New booking"><form novalidate>
  <label>Guest <input name="guest" required></label>
  <label>Room <select name="room"><option>Small</option><option>Large hall</option></select></label>
  <label>Date <input name="date" type="date" required></label>
  <label>Seats <input name="seats" type="number" min="1"></label>
  <p role="alert"></p><button>Save</button>
</form></dialog>
<script>
const FIXED = %s, $ = (css) => document.querySelector(css);
let bookings = [["Ada Lovelace", "Small", "2031-01-05", 9], ["Ben Okri", "Large hall", "2031-01-06", 10],
  ["Cy Young", "Small", "2031-01-07", 2]];
let rooms = [["Small", 90], ["Large hall", 1200], ["Attic", 250]];
const say = (text) => { toast.textContent = text; setTimeout(() => toast.textContent = "", 3000) };
function draw() {
  if (location.pathname === "/rooms") {
    $("main").innerHTML = `<h1>Rooms</h1><button id="cheap">Cheapest first</button><div>${rooms.map(([name, price]) =>
      `<div class="card"><h3>${name}</h3><p>$${price.toLocaleString("en")} a day</p><button>Details</button></div>`).join("")}</div>`;
    cheap.onclick = () => { rooms.sort((a, b) => FIXED ? a[1] - b[1] : `${a[1]}`.localeCompare(b[1])); draw() };
    for (const one of document.querySelectorAll(".card button")) one.onclick = () => say("No details yet");
    return;
  }
  const seats = FIXED ? bookings.reduce((sum, one) => sum + one[3], 0) : 21;
  $("main").innerHTML = `<h1>Bookings</h1><div><p>Seats taken</p><strong>${seats}</strong></div>
    <button id="add">New booking</button> <button id="save">Export</button> <button disabled>Archive</button>
    ${FIXED ? '<button id="share">Share</button>' : ""}
    <table><thead><tr><th>Guest<th>Room<th>Date<th>Seats<th></thead><tbody>${bookings.map((one, at) =>
      `<tr><td>${one.join("<td>")}<td><button data-at="${at}"><svg class="lucide lucide-trash2" width="16" height="16"></svg></button>`).join("")}</table>`;
  add.onclick = () => { $("form").reset(); $("[role=alert]").textContent = ""; $("dialog").showModal() };
  if (FIXED) share.onclick = () => say("Link copied");
  save.onclick = () => Object.assign(document.createElement("a"),
    { href: URL.createObjectURL(new Blob([bookings.join("\\n")])), download: "bookings.csv" }).click();
  for (const one of document.querySelectorAll("[data-at]")) one.onclick = () => {
    if (confirm("Delete this booking?")) { say(`Deleted ${bookings.splice(one.dataset.at, 1)[0][0]}`); draw() }
  };
}
$("form").onsubmit = (event) => {
  event.preventDefault();
  const { guest, room, date, seats } = Object.fromEntries(new FormData(event.target));
  const problem = !guest ? "Guest is required" : !date ? "Date is required"
    : FIXED && date < new Date().toLocaleDateString("sv") ? "Date must not be in the past"
    : bookings.some((one) => one[1] === room && one[2] === date) ? "That room is already taken on this date" : "";
  $("[role=alert]").textContent = problem;
  if (!problem) { bookings.push([guest, room, date, Number(seats)]); $("dialog").close(); say("Booking saved"); draw() }
};
$("nav").onclick = (event) => {
  if (event.target.href) { event.preventDefault(); history.pushState(0, "", event.target.href); draw() }
};
draw();
</script>
"""


def rooms(*, fixed=False):
    return {"/*": _ROOMS % str(fixed).lower()}


def notes():
    kept = ["Milk", "Bread"]

    def home(hit):
        if hit.method == "POST":
            kept.append(hit.form["title"])
            return redirect("/")
        rows = "".join(f"<tr><td>{escape(one)}<td>open" for one in kept)
        return (
            '<h1>Notes</h1><form method="post"><label>Title <input name="title" required></label>'
            f"<button>Add</button></form><table><thead><tr><th>Title<th>State</thead><tbody>{rows}</table>"
        )

    return {"/": home}
