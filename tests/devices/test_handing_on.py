"""What a device's walk tells those who read its findings."""

import pytest

from appwalker.errors import AppWalkerError
from appwalker.records.config import WalkConfig
from appwalker.records.step import Step
from appwalker.releases.baselines import check_same_app, file_text, outline, read_file
from appwalker.releases.ticket_text import TicketSource, TicketText, as_markdown
from appwalker.views.findings import cards_of, walked_on
from appwalker.views.steps import in_words
from appwalker.web.urls import app_name_of
from tests.support.records import a_finding, a_walk

ANDROID, IOS = "android://org.example.Shed", "ios://org.example.Shed"


def walk_of(url, **config):
    return a_walk(app_url=url, app_name=app_name_of(url), config=WalkConfig(**config), findings=[a_finding()])


def test_each_system_and_each_channel_is_an_app_of_its_own():
    urls = ANDROID, IOS, "roku://10.0.0.9/dev", "roku://10.0.0.9/12"

    assert [app_name_of(url) for url in urls] == [
        "android-org.example.Shed",
        "ios-org.example.Shed",
        "roku-10.0.0.9-dev",
        "roku-10.0.0.9-12",
    ]


def test_a_baseline_serves_a_debug_build_and_no_other_system(tmp_path):
    (file := tmp_path / "baseline.json").write_text(file_text(outline(walk_of(ANDROID))))

    for baseline in (outline(walk_of(ANDROID)), read_file(file)):
        check_same_app(baseline, app_name_of(f"{ANDROID}.debug"), f"{ANDROID}.debug")
        with pytest.raises(AppWalkerError, match="for 'android app', not for 'ios app'"):
            check_same_app(baseline, app_name_of(IOS), IOS)


def test_a_ticket_names_the_device_and_gives_a_command_that_a_device_takes():
    walk = walk_of(ANDROID, device="tv-1", input="dpad")
    (card,) = cards_of(walk, [])

    body = as_markdown(TicketText.of(walk, card, TicketSource()))

    assert "Android, tv-1, by remote control" in body.replace("\\", "")
    assert "appwalker replay bug.json --allow-writes" in body
    assert card.commands[0].line.endswith(" --allow-writes")


def test_a_web_walk_names_its_browser_unless_that_is_chromium():
    walks = [walk_of("http://localhost:3000", browser=name) for name in ("chromium", "firefox")]

    assert [walked_on(one) for one in walks] == ["", "Firefox"]


def test_a_step_by_remote_control_names_its_presses():
    step = Step(action_type="click", target_label="Weather", presses=["down", "right"])

    assert in_words([step]) == ['Click "Weather" (reached by down, right)']
