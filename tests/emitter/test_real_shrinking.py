GUIDES = """<h1>Guides</h1><button onclick="reader.count()">Count words</button>
<div id="banner" role="dialog" aria-modal="true" aria-label="Cookies"
  style="position: fixed; inset: 0; background: white">
<button onclick="banner.remove()">Accept cookies</button></div>"""


def test_a_path_is_cut_to_its_page_and_keeps_the_way_past_a_banner(site, walk):
    app = site(
        {"/": '<a href="/learn">Learn</a>', "/learn": '<a href="/guides">Guides</a>', "/guides": GUIDES}
    )
    (finding,) = walk(app, fuzz="off").findings
    path = [step.target_label or step.value for step in finding.path]
    assert path == [f"{app.url}/guides", "Accept cookies", "Count words"]
