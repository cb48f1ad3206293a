"""Trees, logs and focus graphs, with no device."""

import pytest

from appwalker.records.step import Step
from appwalker.text.capabilities import capability
from appwalker.web.addresses import walkable_url
from appwalker_services.actuator.driver import PageUnreadable
from appwalker_services.actuator.drivers.appium.apple import crash_in
from appwalker_services.actuator.drivers.native.android_log import faults_in
from appwalker_services.actuator.drivers.native.focus_graph import FocusGraph
from appwalker_services.actuator.drivers.native.reader import ScreenReader
from appwalker_services.actuator.drivers.native.uiautomator import android_screen
from appwalker_services.actuator.drivers.native.xcuitest import apple_screen
from appwalker_services.actuator.drivers.roku.tree import roku_screen
from tests.devices import trees
from tests.devices.shed import APP, Shed, Visit

TOOLKITS = {
    "uiautomator": lambda shed: android_screen(trees.android_tree(shed)),
    "uiautomator2": lambda shed: android_screen(trees.android_tree(shed, by_class=True)),
    "xcuitest": lambda shed: apple_screen(trees.apple_tree(shed)),
    "scenegraph": lambda shed: roku_screen(trees.roku_tree(shed)),
}


@pytest.fixture(params=TOOLKITS)
def read(request):
    def reader_of(screen, **plants):
        shed = Shed(has_remote=True)
        shed.front, shed.visits, shed.plants = "app", [Visit(screen)], plants or shed.plants
        return ScreenReader(TOOLKITS[request.param](shed), "app://shed")

    return reader_of


def test_a_form_has_its_fields_its_button_its_focus_and_a_name(read):
    reader = read("new_plant")
    page = reader.page()

    assert [(one.role, one.name, one.submits) for one in page.controls if one.form == page.forms[0].key] == [
        ("textbox", "Name", False),
        ("textbox", "Note", False),
        ("button", "Save", True),
    ]
    assert (page.url, page.controls[0].field.value) == ("app://shed/NewPlant", "")
    assert (reader.controls[reader.focused].name, page.controls[2].box.y) == ("Name", 420)
    assert "undefined" not in reader.text


def test_a_dialog_and_a_list_are_known(read):
    (plants,) = read("plants").page().collections

    assert read("about").page().dialog == "About Shed"
    assert (plants.row_count, plants.rows[0].cells, plants.is_whole) == (3, ["Fern", "Likes shade"], True)


def test_a_row_is_found_again_wherever_it_has_moved_and_no_other_stands_in(read):
    step = read("plants", Ivy="Climbs", Oak="Stands").page().controls[1].step("click")
    moved, gone = read("plants", Oak="Stands", Ivy="Climbs"), read("plants", Oak="Stands")

    assert moved.controls[moved.find(step)].record == "Ivy Climbs"
    assert gone.find(step) is None
    assert gone.find(Step(action_type="click", selector="#new_plant", target_label="Renamed"))


@pytest.mark.parametrize("parse", [android_screen, apple_screen, roku_screen])
@pytest.mark.parametrize(
    "xml", ["", "<a><b></a>", "<a/>", "<a>" * 500 + "</a>" * 500, " " * 6_000_000], ids=range(5)
)
def test_a_tree_that_is_none_or_past_a_limit_is_refused(parse, xml):
    with pytest.raises(PageUnreadable):
        parse(xml)


def test_only_the_apps_own_faults_are_taken_from_a_log():
    others = [
        (kind, app, "Other.run") for kind in ("crash", "hang") for app in (f"{APP}.helper", "uiautomator")
    ]
    own = [("crash", f"{APP}:sync", "Sync.run"), ("hang", APP, "")]
    native = [
        f"77 77 F DEBUG   : {one}"
        for one in (f"pid: 9, tid: 9  >>> {APP} <<<", "signal 11 (SIGSEGV), code 1")
    ]

    found = faults_in([*(line for fault in others + own for line in trees.android_log(fault)), *native], APP)

    assert [(one.is_hang, one.summary) for one in found] == [
        (False, "java.lang.IllegalStateException: not ready"),
        (True, "Reason: Input timed out"),
        (False, "signal 11 (SIGSEGV)"),
    ]
    assert [crash_in(trees.apple_report(one), APP) for one in others] == [None] * 4
    assert crash_in(trees.apple_report(("crash", APP, "Shears.sharpen")), APP).place == "Shears.sharpen"


def test_the_focus_takes_the_fewest_presses_and_enters_no_other_trap():
    moves = {
        ("a", "down"): "b",
        ("b", "down"): "c",
        ("c", "down"): "d",
        ("a", "right"): "x",
        ("x", "down"): "d",
    }
    graph = FocusGraph("a", moves)
    assert graph.routes("a")["d"] == ["right", "down"]

    graph.traps.add("x")

    assert (graph.routes("a", "d")["d"], graph.routes("a", "x")["x"]) == (["down"] * 3, ["right"])


def test_addresses_and_capabilities_are_read_as_people_type_them():
    assert walkable_url(" Android://org.example.Shed/ ") == "android://org.example.Shed"
    assert [capability(one)[1] for one in ("a=true", "b = 5", "platformVersion=14", 'c={"k": 1}')] == [
        True,
        5,
        "14",
        {"k": 1},
    ]
    for wrong in ("android://a;reboot", "android://shed", "roku://10.0.0.2", "ios://a.b/../c"):
        with pytest.raises(ValueError, match="is written android://PACKAGE"):
            walkable_url(wrong)
