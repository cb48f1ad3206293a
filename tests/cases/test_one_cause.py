"""One finding for one cause: inline scripts, whose line moves with a page's data, and repeated controls."""

from tests.support.sites import Reply, page

UTILITIES = "inline-flex items-center focus-visible:ring-2 " * 2
LAYOUT = "<script>const user = {name: '%s'}; user.team.size</script>"


def places(result):
    found = [one for one in result.findings if one.severity != "info"]
    return sorted(sorted({place.url.split("/", 3)[3] for place in one.places}) for one in found)


def test_a_shared_script_is_one_cause_and_each_pages_own_is_another(site, walk):
    def shown(body, lines):
        return Reply(page("\n" * lines + " " * lines + body))

    def order(hit):
        number = int(hit.path[-1])
        return shown(f"<h1>Order</h1><script>const o = {{id: {number}}}; o.lines.length</script>", number * 4)

    def panel(name):
        return f"<h1>{name}</h1><script>function init() {{ const el = document.getElementById('{name}')\nel.id }}\ninit()</script>"

    paths = ["orders/1", "orders/2", "news", "help", "left", "right"]
    app = site(
        {
            "/": "<h1>Home</h1>" + "".join(f'<p><a href="/{path}">Open</a></p>' for path in paths),
            "/orders/*": order,
            "/news": shown("<h1>News</h1>" + LAYOUT % "Ann", 0),
            "/help": shown("<h1>Help</h1>" + LAYOUT % "Bartholomew", 9),
            "/left": panel("left"),
            "/right": panel("right"),
        }
    )

    result = walk(app, start_urls=[f"{app.url}/{path}" for path in paths])

    assert places(result) == [["help", "news"], ["left"], ["orders/1", "orders/2"], ["right"]]


def test_a_handler_is_one_cause_however_it_is_set_off(site, walk):
    field = "<label>Word <input name=word required></label><button>Look up</button>"
    app = site(
        {
            "/": """<h1>Home</h1><a href="/listener">Listener</a>
            <div id=bar><button>Print</button> or <span><button>Share</button></span></div>
            <script>bar.addEventListener("click", () => { window.tools.run() })</script>""",
            "/listener": f"""<h1>Listener</h1><form id=find>{field}</form><script>
            document.forms[0].addEventListener("submit", (event) => {{ event.preventDefault(); window.index.run() }})</script>""",
        }
    )

    result = walk(app)

    assert places(result) == [[""], ["listener"]]
    assert [len(one.places) for one in result.findings] == [2, 2]


def test_a_dead_button_in_three_unlike_cards_is_one_finding_and_three_others_are_three(site, walk):
    def icon(name):
        return f'<button class="{UTILITIES}" data-look="{UTILITIES}"><svg class="lucide lucide-{name}" width="16" height="16"></svg></button>'

    cards = f"""<section><h2>Q3 report</h2><p>2 MB</p>{icon("download")}</section>
    <div><h2>Budget</h2><div><p>1 MB</p>{icon("download")}</div></div>
    <ul><li><h2>Payroll</h2>{icon("download")}</li></ul>"""
    tools = "".join(map(icon, ("printer", "filter", "maximize")))
    app = site(f'<main><h1>Files</h1><p id="tools">{tools}</p>{cards}</main>')

    found = {one.target_icon: one for one in walk(app).findings}

    assert {icon: len(one.places) for icon, one in found.items()} == {
        "download": 3,
        "printer": 1,
        "filter": 1,
        "maximize": 1,
    }
    said = [place.target_description for place in found["download"].places]
    assert sorted(said) == [
        f'the button with a download icon in "{one}"' for one in ("Budget", "Payroll", "Q3 report")
    ]
    assert found["download"].message.startswith(f"Dead button: {said[0]} does nothing")
    assert found["download"].steps[-1] == f"Click {said[0]}"


def test_an_unnamed_control_that_is_not_tried_is_listed_in_words(site, walk):
    bin = '<button><i class="fa fa-trash" style="display: block; width: 16px; height: 16px"></i></button>'
    app = site(f"<h1>Files</h1><ul><li><b>Q3 report</b> <span>2 MB</span>{bin}</li></ul>")

    assert [one.label for one in walk(app).coverage.untried] == [
        'the button with a trash icon in "Q3 report"'
    ]
