"""A list with a search, filters, sorts, a pager and an export. Each rule of it can be replaced by another."""

import json

BOOKS = [
    {"title": "Quiet Harbour", "author": "Nora Quill", "genre": "Crime", "price": 25, "day": "2024-03-09"},
    {"title": "Amber Fields", "author": "Sam Abbot", "genre": "Travel", "price": 250, "day": "2023-11-20"},
    {"title": "Winter Orchard", "author": "Ida Young", "genre": "Poetry", "price": 5, "day": "2024-12-01"},
    {"title": "Copper Moon", "author": "Leo Marsh", "genre": "Crime", "price": 100, "day": "2022-06-15"},
    {"title": "Distant Shores", "author": "Eva Cole", "genre": "Travel", "price": 40, "day": "2024-01-30"},
    {"title": "Paper Lanterns", "author": "Tom Reed", "genre": "Poetry", "price": 8, "day": "2021-09-02"},
    {"title": "Hollow Crown", "author": "Uma Frost", "genre": "Crime", "price": 64, "day": "2023-02-11"},
]
GENRES = ("Crime", "Travel", "Poetry")

SEARCH = '<input type="search" placeholder="Search" oninput="narrow({q: this.value})">'
SELECT = (
    '<select aria-label="Show" onchange="narrow({genre: this.value})"><option value="">All</option>'
    f"{''.join(f'<option>{one}</option>' for one in GENRES)}</select>"
)
CHIPS = "<div>{}</div>".format(
    "".join(
        f"""<button onclick="narrow({{genre: '{one}'}})">{one or "All"}</button>""" for one in ("", *GENRES)
    )
)
BADGES = CHIPS.replace("All<", "All (7)<").replace("Crime<", "Crime (3)<").replace("Travel<", "Travel (2)<")
TICKS = "<aside><h2>Filters</h2>{}</aside>".format(
    "".join(
        f"""<label><input type="checkbox"
        onchange="narrow({{genre: this.checked ? '{one}' : ''}})">{one}</label>"""
        for one in GENRES
    )
)
SORT_BY = """<select aria-label="Sort by" onchange="show({by: this.value && 'price', way: +this.value})">
<option value="">Featured</option><option value="1">Price: low to high</option>
<option value="-1">Price: high to low</option></select>"""
EXPORT = '<button onclick="give()">Export CSV</button>'

_RULES = {
    "size": "100",
    "sortable": "[]",
    "matches": "(book, q) => book.title.toLowerCase().includes(q.toLowerCase())",
    "keeps": "(book, genre) => !genre || book.genre === genre",
    "compare": "(a, b, by, way) => (a[by] < b[by] ? -way : a[by] > b[by] ? way : 0)",
    "start": "page => page * size",
    "narrow": "change => show({...change, page: 0})",
    "count": "(shown, all) => ''",
    "foot": "''",
    "lines": "() => books.map(book => [book.title, book.author, book.price].join())",
    "give": """() => {
      const link = document.createElement("a");
      link.href = URL.createObjectURL(new Blob([["Title,Author,Price", ...lines()].join("\\n")]));
      link.download = "books.csv"; link.click(); URL.revokeObjectURL(link.href) }""",
}
_SCRIPT = """
const state = {q: "", genre: "", by: "", way: 1, page: 0};
const cells = book => [book.title, book.author, book.genre, "$" + book.price, book.day];
const head = name => {
  const by = name.toLowerCase();
  const order = state.by !== by ? "none" : state.way > 0 ? "ascending" : "descending";
  const way = order === "ascending" ? -1 : 1;
  const button = `<button onclick="show({by: '${by}', way: ${way}})">${name}</button>`;
  return sortable.includes(by) ? `<th aria-sort="${order}">${button}</th>` : `<th>${name}</th>`;
};
const table = rows => `<table>
  <thead><tr>${["Title", "Author", "Genre", "Price", "Day"].map(head).join("")}</tr></thead>
  <tbody>${rows.map(book => `<tr><td>${cells(book).join("<td>")}</tr>`).join("")}</tbody>${foot}</table>`;
const cards = rows => `<div style="display: grid; grid-template-columns: 1fr 1fr 1fr; gap: 8px">
  ${rows.map(book =>
  `<div class="card" style="border: 1px solid"><h3>${book.title}</h3>
  <p>${cells(book).slice(1).join("<p>")}</div>`
).join("")}</div>`;
function show(change) {
  const {q, genre, by, way, page} = Object.assign(state, change);
  const all = books.filter(book => matches(book, q) && keeps(book, genre));
  if (by) all.sort((a, b) => compare(a, b, by, way));
  const shown = all.slice(start(page), start(page) + size), pages = Math.ceil(all.length / size);
  const turn = (_, at) =>
    `<button aria-current="${at === page}" onclick="show({page: ${at}})">${at + 1}</button>`;
  list.innerHTML = `<p>${count(shown, all)}</p>${shown.length ? draw(shown) : "<p>No books found</p>"}
    ${pages > 1 ? `<div class="pagination">${Array.from({length: pages}, turn).join("")}</div>` : ""}`;
}
show({});
"""


def shelf(controls="", *, draw="table", **rules):
    """The body of the page. Each rule is JavaScript."""
    own = "".join(f"const {name} = {code};\n" for name, code in (_RULES | rules).items())
    script = f"const books = {json.dumps(BOOKS)}, draw = rows => {draw}(rows);\n{own}{_SCRIPT}"
    return f'<main><h1>Books</h1>{controls}<div id="list"></div></main><script>{script}</script>'
