from tests.support.sites import Reply, as_json
from tests.support.walks import alarms, finding


def buttons(**handlers):
    return "".join(
        f'<div id="{name}Box"><button onclick="{code}">Do {name}</button></div>'
        for name, code in handlers.items()
    )


def test_requests_that_only_look_like_failures_are_no_alarms(site, walk):
    home = f"""<link rel="prefetch" href="/missing-prefetch"><link rel="icon" href="/missing.ico">
    <script src="http://cdn.invalid/widget.js"></script><script>Widget.start()</script>
    <h1>Calm</h1><p id="out"></p><p>In JavaScript a missing property is <code>undefined</code>.</p>
    <a href="/nothing">Ping</a><p><a href="/demo">Sample page</a></p>
    {buttons(abort="const c = new AbortController(); fetch('/api/a', c).catch(() => {}); c.abort(); out.append(1)")}
    <form onsubmit="event.preventDefault(); fetch('/api/check').then(() => (out.textContent = 'Name is taken'))">
    <input name="name" aria-label="Name"><button>Check</button></form>
    <script>fetch("/api/me")
    //# sourceMappingURL=/missing.map
    </script>"""
    app = site(
        {
            "/": home,
            "/nothing": Reply(status=204),
            "/demo": "<h1>404 Error Page</h1><p>This is how a missing page looks in this theme.</p>",
            "/api/a": as_json({}),
            "/api/me": as_json({}, 401),
            "/api/check": as_json({"error": "Name is taken"}, 422),
        }
    )

    assert alarms(walk(app)) == []


def test_controls_with_quiet_effects_are_not_dead(site, walk):
    quiet = buttons(
        printing="print()",
        copying="navigator.clipboard.writeText('x')",
        choosing="file.click()",
        alerting="alert('Hi')",
        focusing="field.focus()",
        scrolling="scrollTo(0, 400)",
        typing="field.value += 'x'",
        marking="this.ariaPressed = this.ariaPressed !== 'true'",
        drawing="art.getContext('2d').fillRect(0, 0, 9, 9)",
        storing="sessionStorage.n = Math.random()",
        debounced="setTimeout(() => out.append(1), 400)",
        slow="setTimeout(() => out.append(1), 2500)",
        opening="open('http://elsewhere.invalid/')",
    )
    app = site(f"""<h1>Quiet</h1><nav><a href="/">Home</a> <button role="tab" aria-selected="true">All</button></nav>
    <a href="mailto:team@example.com">Write</a> <a href="data:text/plain,x" download="x.txt">Save a copy</a>
    <button disabled>Later</button>{quiet}<input type="file" id="file" hidden>
    <input id="field" aria-label="Note" readonly><canvas id="art" height="20"></canvas><p id="out"></p>
    <form><input required aria-label="Word" name="q"><button>Search</button></form><div style="height: 2000px"></div>""")

    result = walk(app)

    assert alarms(result) == []
    assert result.coverage.controls["tried"] >= 15


def test_cosmetics_and_a_page_that_changes_by_itself_do_not_hide_a_dead_button(site, walk):
    ripple = "const r = document.createElement('span'); r.className = 'ripple'; this.append(r)"
    ripple += "; this.className = 'flash'; setTimeout(() => (this.className = ''), 300)"
    app = site(
        {
            "/": f"""<h1>Busy</h1><p id="clock"></p><p id="news"></p>
            <button onmouseenter="this.insertAdjacentHTML('afterend', '<div role=tooltip>Tip</div>')">Tipped</button>
            <div><button onclick="{ripple}">Rippling</button></div>
            <p><button onfocus="this.classList.add('is-focused')">Focused</button></p><script>
            setInterval(() => (clock.textContent = Date.now()), 50);
            setInterval(() => fetch("/api/news").then(() => (news.textContent = Math.random())), 300);
            </script>""",
            "/api/news": as_json([]),
        }
    )

    result = walk(app)

    assert sorted(one.target_label for one in result.findings) == ["Focused", "Rippling", "Tipped"]
    assert "Nothing listens" in finding(result, "Tipped").message
    assert "handler ran and changed nothing" in finding(result, "Rippling").message


def test_a_late_effect_belongs_to_the_action_that_caused_it(site, walk):
    late = "out.append('Working'); setTimeout(() => missing.call(), 2000)"
    result = walk(site(f"<h1>Late</h1><p id=out></p>{buttons(late=late, other='out.append(1)')}"))

    assert [one.target_label for one in result.findings] == ["Do late"]


def test_what_happens_only_once_is_dropped_and_counted(site, walk):
    app = site(
        {
            "/": '<h1>Once</h1><script>fetch("/api/once")</script>',
            "/api/once": lambda _: as_json({}, 500 if len(app.asked("/api/once")) == 1 else 200),
        }
    )

    result = walk(app)

    assert not result.findings
    assert result.coverage.dropped_candidates == 1


def test_work_that_a_scheduler_does_in_slices_belongs_to_whoever_started_it(site, walk):
    app = site("""<h1>Slices</h1><p id="clock"></p><button onclick="render(60, show)">Open</button>
    <p><button onclick="">Idle</button></p><div id="out"></div><script>
    const show = () => (out.textContent = "Total: NaN");
    function render(slices, commit) {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => {
        for (const until = performance.now() + 4; performance.now() < until; );
        slices-- ? port2.postMessage(0) : commit();
      };
      port2.postMessage(0);
    }
    setInterval(() => render(0, () => clock.replaceWith(Object.assign(document.createElement("p"), { id: "clock", textContent: Date.now() }))), 200);
    </script>""")

    assert sorted(one.path[-1].target_label for one in walk(app).findings) == ["Idle", "Open"]


def test_a_sandboxed_document_and_a_tree_that_wraps_its_links_are_no_alarms(site, walk):
    home = """<h1>Files</h1><ul role="tree"><li role="treeitem">Folder <a href="/upload">Upload</a></ul>
    <p>Columns: <b>Allow null</b>"""
    boxed = Reply("<h1>Upload</h1><a href='/'>Back</a>", headers={"Content-Security-Policy": "sandbox"})

    result = walk(site({"/": home, "/upload": boxed}))

    assert alarms(result) == []
    assert len(result.states) == 2


def test_a_failure_behind_one_tab_does_not_excuse_a_spinner_behind_the_next(site, walk):
    home = """<style>@keyframes turn { to { transform: rotate(1turn) } }
    .wheel { width: 28px; height: 28px; border: 4px solid; border-radius: 50%; animation: turn 1s linear infinite }</style>
    <h1>Parcel</h1><div role="tablist"><button role="tab" onclick="fetch('/api/scan')">Tracking</button>
    <button role="tab" onclick="panel.innerHTML = '<div class=wheel></div>'">Documents</button></div><div id="panel"></div>"""

    result = walk(site({"/": home, "/api/scan": as_json({}, 502)}))

    assert sorted(one.category for one in result.findings) == ["endless_spinner", "failed_request"]
