"""The Forms group."""

import base64
from pathlib import Path

from appwalker.settings import Settings
from tests.support.gateways import serving
from tests.support.sites import as_json
from tests.support.trace_viewer import contents_of

FORM = """<h1>Join</h1><form id=f><label>Team <input name=team></label><button>Send</button></form>
<script>f.onsubmit = (event) => (event.preventDefault(), fetch("/api?team=" + f.team.value, {method: "POST"}))
</script>"""
SOURCE = """import { useForm } from "react-hook-form";
export default function App() {
  const { register } = useForm();
  return <form><input {...register("team", { required: true, pattern: /^T[0-9]{3}$/ })} /></form>;
}"""


def routes():
    def api(hit):
        is_short = len(hit.query["team"]) <= 6
        return as_json({}, 201) if is_short else as_json({"team": ["At most 6 characters"]}, 422)

    return {"/": FORM, "/api": api}


def test_over_stdio_the_tools_follow_one_another(over_stdio, site, tmp_path):
    app, source = site(routes()), tmp_path / "source"
    source.mkdir()
    (source / "App.jsx").write_text(SOURCE)
    place = {"url": app.url, "folder": str(source)}
    with over_stdio(tmp_path / "home") as agent:
        assert "nowhere" in agent.refusal("analyze_page", url=app.url, folder="/nowhere")
        [field] = agent("analyze_page", **place)["forms"][0]["fields"]
        assert field["required"] and field["rules"][0]["place"] == "App.jsx:4"
        inputs = agent("generate_inputs", **place)["inputs"]
        assert not app.asked("/api")
        ran = agent("run_walkthrough", inputs=inputs, **place)
        assert ran["status"] == "passed" and [hit.query for hit in app.asked("/api")] == [inputs]
        written = agent("generate_report", out_dir=str(tmp_path / "out"))
    assert Path(written["report_path"]).read_text() == written["report"]
    assert inputs["team"] in contents_of((tmp_path / "out/trace.zip").read_bytes())


def test_over_http_a_caller_reaches_no_file_and_nobody_elses_report(client, over_http, site, tmp_path):
    app, ruled_out = site(routes()), site(FORM)
    with (
        serving(client, Settings(deny_hosts=ruled_out.url)) as gateway,
        over_http(gateway, "forms-ann") as ann,
        over_http(gateway, "forms-bob") as bob,
    ):
        assert "no such argument" in ann.refusal("analyze_page", url=app.url, folder=str(tmp_path))
        assert "no such argument" in ann.refusal("generate_report", out_dir=str(tmp_path))
        assert "is refused" in ann.refusal("run_walkthrough", url=ruled_out.url)
        assert not ruled_out.hits

        ran = ann("run_walkthrough", url=app.url, inputs={"Team": "The long team"})
        assert [one["outcome"] for one in ran["pages"][0]["attempts"]] == ["rejected", "accepted"]
        assert "walkthrough" in bob.refusal("generate_report", walkthrough_id=ran["walkthrough_id"])
        got = ann.result("generate_report", walkthrough_id=ran["walkthrough_id"], include_trace=True)
    assert "report_path" not in got.structured_content
    assert "The long team" in contents_of(base64.b64decode(got.content[-1].resource.blob))
