from tests.support.sites import Reply, as_json, page, redirect
from tests.support.walks import alarms, boom, finding, thrown


def test_rows_that_appear_after_typing_and_enter_are_tried(site, walk):
    app = site(f"""<h1>Todos</h1><input id="todo" placeholder="What next?"><ul id="list"></ul><script>
    todo.onkeydown = (event) => {{
      if (event.key !== "Enter" || !todo.value) return;
      list.insertAdjacentHTML("beforeend", `<li>A task <button onclick="{boom("row")}">Pin</button></li>`);
    }}</script>""")

    result = walk(app)

    assert thrown(result) == {"row"}
    assert [step.action_type for step in result.findings[0].path] == ["open_url", "fill", "press", "click"]


def test_the_parts_of_a_menu_are_unfolded_without_a_reload_for_each(site, walk):
    names = ("Plants", "Tools", "Seeds", "Books")
    parts = "".join(
        f'<li><button>{name}</button><a href="/{name}" {"hidden" * (name != "Plants")}>All {name}</a></li>'
        for name in names
    )
    home = f"""<nav id="menu"><ul>{parts}</ul></nav><h1>Home</h1><script>menu.onclick = ({{ target }}) => {{
      if (target.localName !== "button") return;
      for (const link of menu.querySelectorAll("a")) link.hidden = link !== target.nextSibling || !link.hidden;
      fetch("/unfolded?load=" + performance.timeOrigin);
    }}</script>"""
    app = site({"/": home, "/unfolded": as_json({}), **{f"/{name}": f"<h1>{name}</h1>" for name in names}})

    result = walk(app, workers=1)

    assert all(app.asked(f"/{name}") for name in names) and not alarms(result)
    assert len({hit.query["load"] for hit in app.asked("/unfolded")[: 2 * len(names)]}) == 1


def test_controls_with_no_tag_or_role_are_found(site, walk):
    dot = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
    home = f"""<h1>Odd controls</h1>
    <div id="plain">Plain div</div>
    <ul id="list"><li data-id="1">Delegated row</li></ul>
    <p><a href="" id="fold">Accordion</a><span id="folded" hidden><button onclick="{boom("folded")}">In</button></span>
    <svg width="90" height="30"><a href="/from-svg"><text y="20">SVG link</text></a></svg>
    <img src="{dot}" width="80" height="40" usemap="#m" alt="Map">
    <map name="m"><area href="/from-map" alt="North" coords="0,0,40,40"></map>
    <script>
    plain.addEventListener("click", () => {{ {boom("div")} }});
    list.addEventListener("click", (event) => {{ if (event.target.dataset.id) {boom("delegated")} }});
    fold.addEventListener("click", (event) => {{ event.preventDefault(); folded.hidden = !folded.hidden }});
    </script>"""
    app = site({"/": home, "/from-svg": "<h1>From SVG</h1>", "/from-map": "<h1>From the map</h1>"})

    result = walk(app)

    assert thrown(result) == {"div", "delegated", "folded"}
    assert app.asked("/from-svg") and app.asked("/from-map")


def test_hidden_controls_are_revealed_and_the_reveal_is_part_of_the_path(site, walk):
    def hidden(name):
        return f'<button id="{name}Button" hidden onclick="{boom(name)}">Use {name}</button>'

    app = site(f"""<style>.menu .sub, .find .tips {{ display: none }}
    .menu:hover > .sub, .find:focus-within .tips {{ display: block }}</style><h1>Reveals</h1>
    <div class="menu">Menu<div class="sub"><div class="menu">More
      <div class="sub"><button onclick="{boom("nested")}">Deep</button></div></div></div></div>
    <div class="find"><input aria-label="Find" readonly>
      <div class="tips"><a href="#" onmousedown="{boom("focus")}">Tip</a></div></div>
    <p id="twice">Double click</p>{hidden("double")}<h3 id="other">Right click</h3>{hidden("right")}
    <h4 id="hold">Hold</h4>{hidden("long")}
    <details><summary>Details</summary><button onclick="{boom("details")}">Inside</button></details>
    <button popovertarget="pop">Popover</button>
    <div id="pop" popover><button onclick="{boom("popover")}">On top</button></div>
    <div style="height: 3000px"></div>{hidden("scroll")}<script>
    twice.ondblclick = () => (doubleButton.hidden = false);
    other.oncontextmenu = (event) => (event.preventDefault(), (rightButton.hidden = false));
    hold.onmousedown = () => (window.timer = setTimeout(() => (longButton.hidden = false), 600));
    hold.onmouseup = () => clearTimeout(timer);
    addEventListener("scroll", () => (scrollButton.hidden &&= scrollY < 1500));
    </script>""")

    result = walk(app)

    assert thrown(result) == {"nested", "focus", "double", "right", "long", "details", "popover", "scroll"}
    assert [step.action_type for step in finding(result, "nested").path] == [
        "open_url",
        "hover",
        "hover",
        "click",
    ]


def test_shadow_roots_frames_and_popups_are_entered(site, walk):
    def button(name):
        return f"<button onclick=&quot;{boom(name)}&quot;>Use {name}</button>"

    def plain(name):
        return button(name).replace("&quot;", '"')

    other = site({"/": plain("crossprocess")}, host="localhost")
    home = f"""<h1>Nested</h1><div id="a"></div><div id="b"></div>
    <iframe src="/frame"></iframe><iframe id="doc" srcdoc="{button("srcdoc")}"></iframe>
    <iframe id="far" src="{other.url}/"></iframe>
    <button onclick="window.open('/popup')">Open</button> <a href="/blank" target="_blank">New tab</a><script>
    const outer = a.attachShadow({{ mode: "open" }});
    outer.innerHTML = "<span></span>";
    outer.firstChild.attachShadow({{ mode: "open" }}).innerHTML = `{plain("nestedroot")}`;
    b.attachShadow({{ mode: "closed" }}).innerHTML = `{plain("closedroot")}`;
    </script>"""
    pages = {f"/{name}": f"<h1>{name}</h1>{plain(name)}" for name in ("frame", "popup", "blank")}

    result = walk(site({"/": home, **pages}), allow_origins=[other.url])

    assert thrown(result) == {"nestedroot", "closedroot", "frame", "srcdoc", "crossprocess", "popup", "blank"}


def test_pages_that_would_trip_the_walkers_own_scripts_work(site, walk):
    home = f"""<h1>Tricky</h1><a href="/hidden" hidden>Edit the ticked row</a>
    <form><input name="id" aria-label="Id"><input name="children" type="hidden"><input name="matches" type="hidden">
    <button type="button" onclick="{boom("form")}">Look</button></form><div id="late"></div><script>
    if (document.hasFocus() && document.visibilityState === "visible")
      late.innerHTML = `<button onclick="{boom("focused")}">Only in front</button>`;
    JSON.stringify = Array.from = Array.prototype.map = Object.keys = document.querySelectorAll = undefined;
    window.Promise = window.Map = window.Set = null;
    </script>"""
    app = site({"/": home})

    result = walk(app)

    assert thrown(result) == {"form", "focused"}
    assert not app.asked("/hidden")


def test_a_banner_is_tried_then_dismissed_and_nothing_under_it_is_dead(site, walk):
    tour = """<div id="tour" style="position: fixed; inset: 0; background: #0008">
    <div style="margin: 30vh auto; width: 300px; background: white"><p>Welcome to the tour</p>
    <button onclick="localStorage.seen = 1; tour.remove()">Got it</button></div></div>
    <script>if (localStorage.seen) tour.remove()</script>"""
    home = (
        f'<h1>Home</h1><button onclick="this.after(1)">Count</button><p><a href="/next">Next page</a>{tour}'
    )
    app = site({"/": home, "/next": f'<h1>Next</h1><button onclick="{boom("beneath")}">Use</button>{tour}'})

    result = walk(app)

    assert thrown(result) == {"beneath"}
    assert "Got it" in [step.target_label for step in result.findings[0].path]


def test_a_wizard_with_validated_fields_is_taken_to_its_last_step(site, walk):
    app = site(f"""<h1>Join</h1><p id="error" role="alert"></p>
    <div id="s1"><label>Email <input id="mail" type="email"></label> <button onclick="first()">Next</button></div>
    <div id="s2" hidden><label>Member code <input id="code"></label> <button onclick="second()">Next</button></div>
    <div id="s3" hidden><label><input type="checkbox" onchange="end.disabled = !this.checked"> I agree</label>
    <button id="end" disabled onclick="{boom("last")}">Finish</button></div><script>
    function go(ok, from, to, message) {{
      error.textContent = ok ? "" : message;
      from.hidden = ok;
      to.hidden = !ok;
    }}
    const first = () => go(/.+@.+/.test(mail.value), s1, s2, "Email is required");
    const second = () => go(/^\\d{{8}}$/.test(code.value), s2, s3, "Member code must be 8 digits");
    </script>""")

    assert thrown(walk(app)) == {"last"}


def test_screens_are_visited_again_after_a_write(site, walk):
    notes = []

    def add(hit):
        notes.append(hit.form)
        return redirect("/new")

    menu = '<nav><a href="/new">New</a> <a href="/digest">Digest</a> <a href="/saved">Saved</a></nav>'
    form = (
        '<form method="post" action="/add"><input name="title" aria-label="Title"><button>Add</button></form>'
    )
    app = site(
        {
            "/": f"""{menu}<h1>Home</h1><button onclick="localStorage.kept = '{{'; this.after('Kept')">Keep</button>""",
            "/new": f"{menu}<h1>New note</h1>{form}",
            "/add": add,
            "/digest": lambda _: Reply(page("<h1>Oops</h1>"), 500) if notes else f"{menu}<h1>Digest</h1>",
            "/saved": f"{menu}<h1>Saved</h1><script>if (localStorage.kept) {boom('stored')}</script>",
        }
    )

    result = walk(app)

    assert any(step.wrote for step in finding(result, "/digest").path)
    assert "Keep" in [step.target_label for step in finding(result, "stored").path]


def test_every_kind_of_field_is_filled(site, walk):
    form = """<h1>New entry</h1><form id="f"><input name="when" type="date" aria-label="Day" required>
    <select name="size" aria-label="Size" required><option value="">Choose<option>Small<option>Large</select>
    <label><input type="radio" name="way" value="post" required> Post</label>
    <label><input type="radio" name="way" value="pick"> Pick up</label>
    <input name="photo" type="file" accept="image/png" aria-label="Photo" required>
    <div id="story" contenteditable aria-label="Story" style="border: 1px solid; min-height: 2em"></div>
    <div id="combo" role="combobox" aria-label="Colour" tabindex="0" onclick="options.hidden = false">Choose</div>
    <ul id="options" role="listbox" hidden><li role="option" onclick="colour = 'teal'; options.hidden = true">Teal</ul>
    <button>Create</button></form><p id="out"></p><script>
    var colour = "";
    f.onsubmit = async (event) => {
      event.preventDefault();
      const data = Object.fromEntries(new FormData(f));
      const body = JSON.stringify({ ...data, photo: data.photo.size, story: story.innerText, colour });
      await fetch("/entries", { method: "POST", body });
      out.textContent = "Created";
    };</script>"""
    app = site({"/": form, "/entries": as_json({}, 201)})

    result = walk(app)

    sent = app.asked("/entries")[0].json
    assert sorted(name for name, value in sent.items() if value) == [
        "colour",
        "photo",
        "size",
        "story",
        "way",
        "when",
    ]
    assert not alarms(result)


def test_a_control_that_fails_only_when_used_again_is_found(site, walk):
    app = site(f"""<h1>Pager</h1><p id="at">Page 1</p><button id="more">Next</button><script>
    let number = 1;
    more.onclick = () => {{ if (++number > 3) {boom("past")}; at.textContent = "Page " + number }};</script>""")

    assert thrown(walk(app)) == {"past"}


def test_the_page_of_a_record_that_the_walk_created_is_opened(site, walk):
    titles = ["Seeded"] * 8

    def notes(hit):
        if hit.method == "POST":
            titles.append(hit.form["title"])
            return redirect("/")
        rows = "".join(f'<tr><td><a href="/notes/{n}">{title}</a>' for n, title in enumerate(titles))
        form = (
            '<form method="post"><input name="title" aria-label="Title" required><button>Add</button></form>'
        )
        return f"<h1>Notes</h1>{form}<table>{rows}</table>"

    def note(hit):
        return f"<h1>Note</h1><p>Owner: {'Ana' if int(hit.path[7:]) < 8 else 'undefined'}"

    result = walk(site({"/": notes, "/notes/*": note}))

    assert any(step.wrote for step in finding(result, "Owner: undefined").path)


def test_a_pagers_last_page_a_delegated_flyout_and_a_tick_beside_a_button_are_reached(site, walk):
    app = site(f"""<style>.fly ul {{ display: none }} .fly:hover ul {{ display: block }}</style><main id="root">
    <section><h2>Rows</h2><p id="at">Page 1</p><button id="back" disabled>Previous</button> <button id="on">Next</button></section>
    <div class="fly">Views<ul><li data-do="carrier">By carrier</ul></div>
    <article><h2>Totals</h2><label><input type="checkbox" id="returns"> With returns</label>
    <button onclick="if (returns.checked) {boom("ticked")}; this.after('42')">Work out</button></article></main><script>
    let number = 1;
    on.onclick = () => {{ back.disabled = false; if (++number > 7) {boom("eighth")}; at.textContent = "Page " + number }};
    back.onclick = () => (at.textContent = "Page " + --number);
    document.onclick = (event) => {{ if (event.target.dataset.do) {boom("flyout")} }};</script>""")

    assert thrown(walk(app)) == {"eighth", "flyout", "ticked"}
