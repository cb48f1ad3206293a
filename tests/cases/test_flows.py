"""A walk finishes an app's forms, and then uses the record that it made, all in one visit."""

import html
import threading
import time

from tests.support.sites import Reply, page, redirect
from tests.support.walks import alarms, thrown

WIZARD = """<h1>Rent a plot</h1><div id=view></div><button id=on disabled>Continue</button><script>
const pages = [
  () => choices('Pick a bed', ['Sunny', 'Shady', 'Raised']),
  () => choices('Pick a day', ['Mon', 'Tue', 'Wed'], () => more(['9:00', '10:00', '11:00'])),
  () => { view.innerHTML = '<h2>Who rents</h2><label>Plot name <input id=who></label>';
          on.textContent = 'Book plot'; who.oninput = () => on.disabled = !who.value },
];
let at = 0;
const row = (names, pick) => { const line = document.createElement('div'); view.append(line);
  for (const name of names) line.append(Object.assign(document.createElement('button'),
    {textContent: name, onclick() { this.style.color = `hsl(${performance.now()} 50% 30%)`; pick() }})) };
const enable = () => on.disabled = false;
const choices = (title, names, pick = enable) => { view.innerHTML = `<h2>${title}</h2>`; row(names, pick) };
const more = (names) => view.children.length < 3 && row(names, enable);
on.onclick = () => { if (++at == 3) throw new Error('LAST_PAGE'); on.disabled = true; pages[at]() };
pages[0]();
</script>"""

NOTES = """<h1>Notes</h1><input type=search id=q aria-label="Search notes" oninput="draw()">
<button onclick="edit(null)">New note</button><ul id=list></ul>
<dialog id=box><h2>Note</h2><label>Title <input id=title></label>
<div id=tags><button class=tag>Red</button><button class=tag>Green</button><button class=tag>Blue</button></div>
<button onclick="save()">Save</button><button onclick="box.close()">Cancel</button></dialog>
<dialog id=one><h2 id=shown></h2><button onclick="one.close()">Close</button></dialog><script>
const notes = [{title: 'Water the ferns'}, {title: 'Order twine'}];
let editing, tag;
for (const chip of tags.children) chip.onclick = () => { tag = chip.textContent; chip.style.top = Math.random() + 'px' };
const draw = () => list.replaceChildren(...notes.filter(n => n.title.includes(q.value)).map(n => {
  const row = document.createElement('li');
  row.innerHTML = '<span></span> <button>View</button> <button>Edit</button> <button>Delete</button>';
  const [name, view, change, drop] = row.children;
  name.textContent = n.title;
  view.onclick = () => { shown.textContent = n.title; one.showModal() };
  change.onclick = () => edit(n);
  drop.onclick = () => { notes.splice(notes.indexOf(n), 1); draw() };
  return row }));
const edit = (note) => { editing = note; tag = note?.title; title.value = note?.title ?? ''; box.showModal() };
const save = () => { if (!title.value || !tag) return;
  if (editing?.title.includes('zq') && title.value != editing.title) setTimeout(() => { throw new Error('EDITED') });
  editing ? editing.title = title.value : notes.push({title: title.value}); box.close(); draw() };
draw();
</script>"""


def ends(walk):
    return {(flow.kind, flow.outcome) for flow in walk.flows if flow.name.startswith("The record")}


def test_a_wizard_of_choices_is_gone_through_to_its_last_button(site, walk):
    done = walk(site({"/": WIZARD}), fuzz="valid", max_actions=30)

    assert thrown(done) == {"LAST_PAGE"}
    assert ("blocked", "the app failed when it was sent") in [(f.outcome, f.reason) for f in done.flows]


def test_a_record_that_lives_in_memory_is_made_found_opened_edited_and_deleted(site, walk):
    app = site({"/": NOTES.replace("setTimeout(() => { throw new Error('EDITED') })", "0")})

    done = walk(app, fuzz="valid", clean_up=True)

    assert ends(done) == {("find", "done"), ("open", "done"), ("edit", "done"), ("delete", "done")}
    assert alarms(done) == []


TABS = """<h1>Cellar</h1><div role=tablist><button role=tab aria-selected=true onclick="pick(0)">Bottles</button>
<button role=tab aria-selected=false onclick="pick(1)">Entry</button></div>
<ul id=bottles><li><b>Merlot</b> red<li><b>Rioja</b> red</ul>
<form hidden><label>Title <input></label><button>Add bottle</button><p role=status></p></form><script>
const form = document.forms[0];
function pick(at) {
  document.querySelectorAll('[role=tab]').forEach((tab, index) => tab.ariaSelected = index === at);
  bottles.hidden = at !== 0; form.hidden = at === 0;
}
form.onsubmit = event => {
  event.preventDefault();
  bottles.insertAdjacentHTML('beforeend', '<li><b></b> red');
  bottles.lastChild.firstChild.textContent = form[0].value;
  form.reset(); form.lastChild.textContent = 'Bottle added';
};</script>"""


def test_a_new_record_is_found_on_the_tab_beside_its_form(site, walk):
    done = walk(site({"/": TABS}), fuzz="valid")

    assert ("find", "done") in ends(done)


def test_a_fault_in_editing_the_new_record_is_proven(site, walk):
    done = walk(site({"/": NOTES}), fuzz="valid")

    assert thrown(done) == {"EDITED"}


def test_what_a_form_needs_is_made_first(site, walk):
    projects, tasks = [], []
    menu = '<nav><a href="/task">New task</a> <a href="/project">New project</a></nav>'

    def task(request):
        if request.method == "POST":
            tasks.append(request.form["project"])
            return redirect("/")
        options = "".join(f"<option>{html.escape(one)}</option>" for one in projects)
        return page(f"""{menu}<h1>New task</h1><form method=post><label>Title <input name=title></label>
            <label>Project <select name=project required><option value="">Choose</option>{options}</select></label>
            <button>Add task</button></form>""")

    def project(request):
        if request.method == "POST":
            projects.append(request.form["name"])
            return redirect("/")
        return page(f"""{menu}<h1>New project</h1><form method=post>
            <label>Project title <input name=name required></label><button>Add project</button></form>""")

    app = site({"/": f"{menu}<h1>Plans</h1>", "/task": task, "/project": project})

    done = walk(app, fuzz="valid", workers=1, experiments=["none"])

    assert tasks and set(tasks) <= set(projects)
    assert {(f.route_template, f.outcome) for f in done.flows if f.kind == "create"} == {
        ("/task", "done"),
        ("/project", "done"),
    }


def test_writes_that_fail_only_beside_another_are_no_finding(site, walk):
    busy, failures = threading.Lock(), []

    def form(request):
        if request.method != "POST":
            return page(f"""<h1>{request.path}</h1><form method=post>
                <label>Title <input name=title required></label><button>Add entry</button></form>""")
        is_free = busy.acquire(blocking=False)
        if is_free:
            time.sleep(0.3)
            busy.release()
        if is_free and failures:
            return redirect("/")
        failures.append(request.path)
        return Reply(page("<h1>Internal Server Error</h1>"), 500)

    paths = ["/ferns", "/roses", "/herbs"]
    app = site({"/": " ".join(f'<a href="{one}">{one}</a>' for one in paths), **dict.fromkeys(paths, form)})

    done = walk(app, fuzz="valid", workers=2, experiments=["none"])

    assert failures and alarms(done) == []


def test_a_field_that_is_kept_as_one_types_is_a_finished_flow(site, walk):
    body = """<h1>Label</h1><label>Caption <input oninput="shown.textContent = this.value"></label>
    <p id=shown></p>"""

    assert [(flow.name, flow.outcome) for flow in walk(site(body)).flows][:1] == [("Caption", "done")]


def test_an_edge_value_on_a_wizards_first_page_is_sent_from_its_last(site, walk):
    body = """<h1>New tree</h1><form id=first onsubmit="event.preventDefault(); this.hidden = true; last.hidden = false">
      <label>Name <input id=tree required></label><button>Next</button></form>
    <form id=last hidden onsubmit="event.preventDefault(); plant()">
      <label>Height <input type=number required></label><button>Create tree</button></form>
    <script>function plant() {
      if (tree.value.includes("'")) throw new Error("quoted");
      last.outerHTML = "<p role=status>The tree was created.</p>";
    }</script>"""

    assert thrown(walk(site(body), fuzz="edge")) == {"quoted"}
