"""Forms and lists that keep their data in memory: careless ones, their fixes, and healthy look-alikes."""

_LIST = """<h1>%(title)s</h1><form novalidate>%(fields)s<button>%(button)s</button></form>
<p role="status"></p><table><thead><tr><th>Entry<th>Detail</thead><tbody></tbody></table><script>
const form = document.forms[0], status = document.querySelector("p"), saved = [];
form.onsubmit = (event) => {
  event.preventDefault();
  const v = [...form.querySelectorAll("input")].map((one) => one.value.trim());
  status.textContent = ((v) => { %(check)s })(v) ?? "";
  if (status.textContent) return;
  saved.push(v.join());
  const row = document.querySelector("tbody").insertRow();
  v.forEach((text) => (row.insertCell().textContent = text));
  form.reset();
};
%(more)s</script>"""
_NAMED = 'if (!v[0]) return "The name is required.";'

_WIZARD = """<h1>New expense</h1><div id="step"></div><p role="status"></p><script>
const status = document.querySelector("p"), draft = {};
function show(field, button, next) {
  step.innerHTML = `<div>${field}<button>${button}</button></div>`;
  step.querySelector("button").onclick = () => next(step.querySelector("input")?.value);
}
show('<label>Date <input type="date" id="day"></label>', "Next", (day) => {
  status.textContent = %s && day > "%s" ? "The date cannot be in the future." : "";
  if (!status.textContent) show('<label>Notes <input id="notes"></label>', "Submit", () => {
    step.textContent = "Thank you, your expense was submitted.";
  });
});</script>"""

_EDITOR = """<h1>Work experience</h1><div><label>Company <input id="company"></label>
<label>Start date <input type="month" id="from"></label>
<label>End date <input type="month" id="to"></label></div>
<p id="remark"></p><article><h2 id="named"></h2><p id="span"></p></article><script>
oninput = () => {
  named.textContent = company.value;
  span.textContent = `${from.value} until ${to.value}`;
  const isWrong = (to.value && to.value < from.value) || from.value > "2080";
  remark.textContent = %s && isWrong ? "These dates are not valid." : "";
};</script>"""

_ROWS = """<h1>%(title)s</h1><ul>%(rows)s</ul><p role="status"></p><script>
for (const button of document.querySelectorAll("li button")) button.onclick = () => { %(act)s };</script>"""
_REMOVE = 'button.closest("li").remove();'


def _form(title, button, *fields, check="", more=""):
    labels = "".join(
        f'<label>{name} <input name="f{n}" type="{kind}"></label>' for n, (name, kind) in enumerate(fields)
    )
    return _LIST % {"title": title, "button": button, "fields": labels, "check": check, "more": more}


def _rows(title, act, button="Delete", detail="<p>Paid by {name}</p>"):
    row = f"<li><h3>Ticket of {{name}}</h3>{detail}<button>{button}</button></li>"
    rows = "".join(row.format(name=name) for name in ("Ada", "Ben", "Cleo"))
    return _ROWS % {"title": title, "rows": rows, "act": act}


def _site(pages):
    return pages | {"/": "<h1>Desk</h1>" + " ".join(f'<a href="{path}">{path[1:]}</a>' for path in pages)}


def desk(*, fixed):
    is_fixed = str(fixed).lower()
    stays_disabled = "form.oninput = () => (form.querySelector('button').disabled = form.f1.value < 0);"
    undo = 'document.querySelector("ul + p").innerHTML = "<button onclick=location.reload()>Undo</button>";'
    clock = 'if (new Date(`${v[1]}T${v[2]}`) < new Date()) return "That time cannot be booked any more.";'
    taken = 'if (saved.includes(v.join())) return "That time is already taken.";'
    day = 'if (new Date(`${v[1]}T23:59`) < new Date()) return "That day cannot be booked any more.";'
    booking = (("Purpose", "text"), ("Date", "date"), ("Time", "time"))
    return _site(
        {
            "/wizard": _WIZARD % (is_fixed, "2080"),
            "/editor": _EDITOR % is_fixed,
            "/stock": _form(
                "Stock",
                "Add item",
                ("Name", "text"),
                ("Price", "number"),
                check=_NAMED,
                more=stays_disabled * fixed,
            ),
            "/rooms": _form("Rooms", "Reserve", *booking, check=_NAMED + day + (clock + taken) * fixed),
            "/tickets": _rows("Tickets", _REMOVE + undo * fixed),
        }
    )


def look_alikes():
    name, price = ("Name", "text"), ("Price", "number")
    return _site(
        {
            "/clamped": _form("Stock", "Add item", name, price, check=_NAMED + "v[1] = Math.max(0, v[1]);"),
            "/masked": _form(
                "Stock", "Add item", name, price, check=_NAMED,
                more="form.f1.oninput = () => (form.f1.value = Math.abs(form.f1.value));",
            ),
            "/untitled": _form("Notes", "Add note", ("Title", "text"), check='v[0] ||= "Untitled";'),
            "/night": _form("Quiet hours", "Add", name, ("From", "time"), ("To", "time"), check=_NAMED),
            "/diary": _form("Books", "Add book", name, ("Date", "date"), check=_NAMED),
            "/people": _form("People", "Add person", name, check=_NAMED),
            "/merged": _form(
                "Tags", "Add tag", name, check=_NAMED + 'if (saved.includes(v.join())) return "Tag saved.";'
            ),
            "/weather": _form(
                "Weather", "Add", name, ("Temperature", "number"),
                check=_NAMED + 'if (v[1] < 0) return "The temperature must be a number above zero.";',
            ),
            "/asks": _rows("Tickets", f'if (confirm("Delete it?")) {_REMOVE}'),
            "/cart": _rows("Your cart", _REMOVE),
            "/todos": _rows("Todos", _REMOVE, detail=""),
        }
    )  # fmt: skip
