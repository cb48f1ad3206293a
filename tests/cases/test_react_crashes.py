"""Views of real React that throw while they render, in one minified bundle with no source map."""

import subprocess

import pytest

from tests.support.react_form import node_project
from tests.support.sites import Reply

APP = """
import { useState } from "react";
import { createRoot } from "react-dom/client";

function day(date) {
  if (Number.isNaN(+date)) throw new RangeError("Invalid time value");
  return date.toDateString();
}
const Arrival = ({ trip }) => <p>Arrives on {day(new Date(trip.from))}</p>;
const Invoice = ({ trip }) => <p>Pay by {day(new Date(trip.due))}</p>;
const Guests = ({ trip }) => <p>{trip.guests.length} guests</p>;

function Booking() {
  const [page, setPage] = useState(0);
  const [trip, setTrip] = useState({ name: "" });
  const to = (next, label) => <button onClick={() => setPage(next)}>{label}</button>;
  return <main>{[
    <form onSubmit={(event) => { event.preventDefault(); setPage(1) }}>
      <h1>New trip</h1>
      <label>Name <input required value={trip.name} onChange={(event) => setTrip({ name: event.target.value })} /></label>
      <button>Next</button>
    </form>,
    <><h1>Overview</h1><p>{to(2, "Show arrival")}</p><div>{to(3, "Show invoice")}</div>{to(4, "Show guests")}
      <section>{to(4, "Who comes")}</section></>,
    <Arrival trip={trip} />, <Invoice trip={trip} />, <Guests trip={trip} />,
  ][page]}</main>;
}
createRoot(document.getElementById("root")).render(<Booking />);
"""


@pytest.mark.acceptance
def test_each_crash_is_one_blocker_that_names_the_error_and_the_blank_screen(site, walk):
    options = ["--bundle", "--minify", "--loader=jsx", "--jsx=automatic"]
    build = ["node_modules/.bin/esbuild", *options]
    bundle = subprocess.run(build, input=APP, cwd=node_project(), capture_output=True, text=True, check=True)
    page = '<div id="root"></div><script src="/app.js"></script>'
    app = site({"/": page, "/app.js": Reply(bundle.stdout, type="text/javascript")})

    found = sorted(walk(app).findings, key=lambda one: one.message)

    assert [one.severity for one in found] == ["blocker"] * 3
    assert [one.message for one in found[:2]] == [
        f'Uncaught exception: RangeError: Invalid time value; then: Blank screen: / shows nothing after "{label}"'
        for label in ("Show arrival", "Show invoice")
    ]
    assert {place.target_label for place in found[2].places} == {"Show guests", "Who comes"}
