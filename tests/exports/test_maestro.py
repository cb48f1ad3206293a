from playwright.sync_api import sync_playwright

from appwalker.records.scenario import Scenario
from appwalker.records.step import Step
from appwalker_services.emitter.exports.maestro import maestro_flow
from tests.exports.maestro import run_flow
from tests.support.requires import NO_OTHER_HOSTS, program

PAGE = f"""<button id="top" onclick="said.append('D')">Top</button>
<input id="note" value="{"i" * 60}" size="90">
<button onclick="said.append('A')">
    Save draft
</button>
<button id="icon" onclick="said.append('B')"><svg width="9" height="9"></svg> <b>Send</b> now</button>
<p style="height: 2000px"></p><button id="close" aria-label="Close" onclick="said.append('C')">×</button>
<p id="said"></p>"""


def test_a_flow_reaches_indented_icon_and_labelled_buttons_wherever_they_are(site):
    def click(label, selector=None):
        return Step(action_type="click", role="button", target_label=label, selector=selector)

    steps = [
        Step(action_type="open_url", value=site(PAGE).url),
        Step(action_type="fill", selector="#note", value="new"),
        Step(action_type="press", value="Tab"),
        *(click("Save draft"), click("Send now", "#icon"), click("Close", "#close"), click("Top", "#top")),
        Step(action_type="assert_text", value="ABCD"),
    ]
    path = program("chromium-headless-shell", "chromium", "google-chrome")
    with sync_playwright() as it, it.chromium.launch(executable_path=path, args=[NO_OTHER_HOSTS]) as browser:
        page = browser.new_page()
        run_flow(page, maestro_flow(Scenario(name="a", steps=steps)))
        assert page.input_value("#note") == "new"
