"""Controls that have nothing to do, beside those that are dead."""

import subprocess

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from tests.support.react_form import node_project
from tests.support.sites import Reply

SHELF = """<h1>Shelf</h1><div id="sizes"></div><script>let size = "Small";
const paint = () => [...sizes.children].forEach((b) => b.classList.toggle("ink-blue", b.textContent === size));
for (const name of ["Small", "Large"]) {
  const onclick = () => size !== name && ((size = name), paint());
  sizes.append(Object.assign(document.createElement("button"), { textContent: name, onclick }));
}
paint()</script>"""
ARCHIVE = """<h1>Rooms</h1><p><button onclick="enter('')">Library</button>
<button id="where" hidden onclick="enter(room)"></button></p>
<ul id="rooms" style="margin-top: 5em"><li><button onclick="enter('Maps')">Maps</button></ul><script>let room = "";
const enter = (name) => name !== room && ((where.textContent = room = name), (rooms.hidden = !(where.hidden = !name)))</script>"""
TAGS = """<h1>Tags</h1><div><input id="tag" aria-label="Tag"><button onclick="{}">Add</button></div><p id="out"></p>"""

PANTRY = """
import { useState } from "react";
import { createRoot } from "react-dom/client";

function Pantry() {
  const [shelf, setShelf] = useState("Tins");
  const [opened, setOpened] = useState(0);
  const [, setUnit] = useState("g");
  return <>
    <h1>Pantry</h1>
    <div>{["Tins", "Jars"].map((name) =>
      <button style={{ color: name === shelf ? "red" : "" }} onClick={() => setShelf(name)}>{name}</button>)}</div>
    <section>
      <button onClick={() => setUnit("g")}>Grams</button>
      <button onClick={() => setOpened(opened + 1)}>Open one</button>
      <button>Print labels</button>
      <span onClick={() => setOpened(0)}><button onClick={(e) => e.stopPropagation()}>Stocktake</button></span>
      <button style={{ cursor: "grab" }}>Reorder</button>
      <button onClick={() => history.pushState(null, "", "/")}>Start page</button>
    </section>
    <p>{opened} open</p>
  </>;
}
document.addEventListener("pointerdown", () => window.menu?.close());
createRoot(document.getElementById("root")).render(<Pantry />);
"""


def severities(result):
    return {one.target_label: one.severity for one in result.findings}


def test_what_is_chosen_already_or_waits_for_a_field_is_not_dead(site, walk):
    links = '<h1>Home</h1><a href="/shelf">Shelf</a> <a href="/rooms">Rooms</a> <a href="/tags">Tags</a>'
    tags = TAGS.format("if (!out.textContent.includes(tag.value)) out.append(tag.value), (tag.value = '')")

    result = walk(site({"/": links, "/shelf": SHELF, "/rooms": ARCHIVE, "/tags": tags}), fuzz="valid")

    assert [one.message for one in result.findings] == []
    assert result.coverage.excused["nothing_to_do"] >= 2


def test_a_button_that_stays_idle_with_its_field_filled_is_dead_and_its_path_fills_it(site, walk):
    (found,) = walk(site(TAGS.format("if (tag.valeu) out.append(tag.value)")), fuzz="valid").findings

    assert found.severity == "major"
    assert [step.action_type for step in found.path] == ["open_url", "fill", "click"]


def test_a_button_that_may_wait_for_a_tick_is_unsettled(site, walk):
    days = '<label><input type="checkbox" id="day">Monday</label><button'
    tags = TAGS.format("if (tag.value && day.checked) out.append(tag.value)").replace("<button", days)

    assert set(severities(walk(site(tags), fuzz="valid")).values()) <= {"info"}


def test_in_react_no_handler_and_a_stub_are_dead_and_a_silent_handler_is_unsettled(site, walk):
    folder = node_project()
    command = [
        folder / "node_modules/.bin/esbuild",
        "--bundle",
        "--minify",
        "--loader=jsx",
        "--jsx=automatic",
    ]
    script = subprocess.run(
        command, input=PANTRY.encode(), cwd=folder, capture_output=True, check=True
    ).stdout
    home = '<div id="root"></div><script src="/app.js"></script>'

    result = walk(site({"/": home, "/app.js": Reply(script, type="text/javascript")}))

    assert severities(result) == {"Print labels": "major", "Stocktake": "major", "Grams": "info"}


def test_a_replay_makes_the_second_try_too(site, client):
    app = site(
        {"/shelf": SHELF, "/stuck": SHELF.replace("size !== name", "name === 'Large' && size !== name")}
    )

    def pressing_small(path):
        steps = [
            Step(action_type="open_url", value=app.url + path),
            Step(action_type="click", target_label="Small", role="button"),
            Step(action_type="assert_check", value="dead_control"),
        ]
        return Scenario(steps=steps)

    job = WalkJob(app_url=app.url + "/shelf", app_name="site", config=WalkConfig())
    healthy, stuck = client.replay(job, [pressing_small("/shelf"), pressing_small("/stuck")])

    assert (healthy.outcome, stuck.outcome) == ("passed", "failed")
    assert "nothing for it to do" not in stuck.reason


def test_a_window_that_a_sibling_opens_is_no_response(site, walk):
    home = """<h1>Ferry</h1><p><button onclick="window.open('/map')">Map</button>
    <button onclick="window.fares?.show()">Fares</button> <button onclick="print()">Print</button></p>"""

    assert severities(walk(site({"/": home, "/map": "<h1>Map</h1>"}))) == {"Fares": "major"}
