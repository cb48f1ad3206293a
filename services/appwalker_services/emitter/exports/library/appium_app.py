"""Copied whole into each exported test of a device's app."""

import json
import os
import random
import re
import string
import time
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import pytest
from appium.options.common.base import AppiumOptions
from appium.webdriver.webdriver import WebDriver

WAIT_S = float(os.environ.get("APP_WAIT_S", "5"))
KEY_CODES = {"up": 19, "down": 20, "left": 21, "right": 22, "select": 23, "menu": 4}
PLATFORMS = {"android": ("Android", "UiAutomator2"), "ios": ("iOS", "XCUITest"), "tvos": ("tvOS", "XCUITest")}
WORDED = ("text", "content-desc", "label", "value", "hint", "placeholderValue")

Bounds = tuple[float, ...]


def session(system: str, app_id: str, *, uses_remote: bool) -> Iterator["WalkedApp"]:
    platform, automation = PLATFORMS[system]
    own = {"platformName": platform, "appium:automationName": automation, "appium:noReset": True}
    options = AppiumOptions().load_capabilities(own | json.loads(os.environ.get("APPIUM_CAPABILITIES", "{}")))
    driver = WebDriver(os.environ.get("APPIUM_URL", "http://127.0.0.1:4723"), options=options)
    try:
        app = WalkedApp(driver, app_id, is_android=system == "android", uses_remote=uses_remote)
        if os.environ.get("CLEAR_DATA"):
            app.driver.execute_script("mobile: clearApp", {"appId" if app.is_android else "bundleId": app_id})
        yield app
    finally:
        driver.quit()


def words_of(view: Element) -> list[str]:
    return [text for key in WORDED if (text := view.get(key))]


def id_of(view: Element) -> str:
    return view.get("resource-id", view.get("name", "")).rpartition(":id/")[2]


def bounds_of(view: Element) -> Bounds:
    if "bounds" in view.attrib:
        return tuple(map(float, re.findall(r"-?\d+", view.attrib["bounds"])))
    x, y, width, height = (float(view.get(key, 0)) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def holds(outer: Bounds, inner: Bounds) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return bool(outer) and outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


class WalkedApp:
    def __init__(self, driver: Any, app_id: str, *, is_android: bool, uses_remote: bool) -> None:
        self.driver = driver
        self.app_id = app_id
        self.is_android = is_android
        self.uses_remote = uses_remote
        self.unique = "zq" + "".join(random.choices(string.ascii_lowercase, k=5))
        self.before: list[list[str]] = []

    def restart(self) -> None:
        self.driver.terminate_app(self.app_id)
        self.driver.activate_app(self.app_id)

    def press(self, id: str = "", name: str = "", row: str = "", *, is_held: bool = False) -> None:
        left, top, right, bottom = bounds_of(self.find(id, name, row))
        if self.uses_remote:
            self.focus(id, name, row)
        self.before = self.state()
        if self.uses_remote:
            self.key("select")
        else:
            self.driver.tap([(round((left + right) / 2), round((top + bottom) / 2))], 800 if is_held else 50)

    def type(self, text: str, id: str = "", name: str = "", row: str = "") -> None:
        if self.uses_remote:
            self.focus(id, name, row)
        else:
            self.press(id, name, row)
        field = self.driver.switch_to.active_element
        if text != "\n":
            field.clear()
        field.send_keys(self.filled(text, secrets=True))
        if self.driver.is_keyboard_shown():
            self.driver.hide_keyboard()

    def back(self) -> None:
        self.key("menu")

    def scroll(self) -> None:
        left, top, right, bottom = map(round, next(box for box in map(bounds_of, self.views()) if box[2]))
        for _ in range(8):
            self.driver.swipe(
                (left + right) // 2, bottom * 3 // 4, (left + right) // 2, top + bottom // 4, 400
            )

    def key(self, name: str) -> None:
        if self.is_android:
            self.driver.execute_script("mobile: pressKey", {"keycode": KEY_CODES[name]})
        else:
            self.driver.execute_script("mobile: pressButton", {"name": name})

    def focus(self, id: str = "", name: str = "", row: str = "") -> None:
        goal = bounds_of(self.find(id, name, row))
        assert any(holds(place, goal) for place in self.wander(goal)), (
            f"The focus cannot reach {name or id!r}"
        )

    def focus_places(self) -> set[Bounds]:
        return set(self.wander(None))

    def wander(self, goal: Bounds | None) -> Iterator[Bounds]:
        """Each place that the focus comes to. It presses the least tried key, toward the goal if it can."""
        tried: dict[tuple[Bounds, str], int] = {}
        for _ in range(60):
            yield (here := self.focused())
            x, y = (goal[0] - here[0], goal[1] - here[1]) if goal and here else (0, 0)
            gains = {"down": y, "right": x, "up": -y, "left": -x}
            _, _, name = min((tried.get((here, one), 0), -gain, one) for one, gain in gains.items())
            tried[here, name] = tried.get((here, name), 0) + 1
            self.key(name)

    def focused(self) -> Bounds:
        return next((bounds_of(one) for one in reversed(self.views()) if one.get("focused") == "true"), ())

    def find(self, id: str, name: str, row: str) -> Element:
        """With a `row`, inside the smallest view that holds those words as well."""
        name, deadline = self.filled(name), time.monotonic() + WAIT_S
        while True:
            around = [one for one in reversed(self.views()) if self.filled(row) in " ".join(self.words(one))]
            for outer in around if row else around[-1:]:
                for view in reversed(list(outer.iter())):
                    if id_of(view) == id if id else name in words_of(view):
                        return view
            if time.monotonic() > deadline:
                pytest.fail(f"The screen has no {name or id!r}")
            time.sleep(0.2)

    def views(self) -> list[Element]:
        return list(ElementTree.fromstring(self.driver.page_source.encode()).iter())

    def words(self, outer: Element) -> list[str]:
        shown = (
            one for one in outer.iter() if one.get("visible") != "false" and "Application" not in one.tag
        )
        return [text for view in shown for text in words_of(view)]

    def state(self) -> list[list[str]]:
        return [[one.tag, one.get("checked", ""), *words_of(one)] for one in self.views()]

    def filled(self, text: str, *, secrets: bool = False) -> str:
        def day(found: re.Match[str]) -> str:
            return (date.today() + timedelta(days=int(found[1] or 0))).isoformat()

        def secret(found: re.Match[str]) -> str:
            return os.environ[f"APPWALKER_{found[1].upper()}"] if secrets else found[0]

        text = re.sub(r"\{\{today([+-]\d+)?\}\}", day, text.replace("{{unique}}", self.unique))
        return re.sub(r"\{\{(username|password)\}\}", secret, text)

    def settled(self) -> list[Element]:
        time.sleep(WAIT_S / 2)
        return self.views()

    def is_running(self) -> bool:
        """Android asks whether to close an app that has not answered for five seconds."""
        time.sleep(WAIT_S)
        is_stuck = any(id_of(one).startswith("aerr_") for one in self.settled())
        return bool(self.driver.query_app_state(self.app_id) == 4) and not is_stuck

    def has_changed(self) -> bool:
        self.settled()
        return self.state() != self.before

    def has_content(self) -> bool:
        return bool(self.words(self.settled()[0]))

    def has_focus(self) -> bool:
        self.settled()
        return any(self.wander(None))

    def shows(self, text: str) -> bool:
        return any(self.filled(text) in one for one in self.words(self.settled()[0]))

    def overlap(self, *selectors: str) -> bool:
        def is_named(view: Element, selector: str) -> bool:
            return selector in (f"#{id_of(view)}", *(f"text={text}" for text in words_of(view)))

        views = self.settled()
        one, other = (
            next((bounds_of(view) for view in views if is_named(view, name)), ()) for name in selectors
        )
        return bool(one and other) and (holds(one, other) or holds(other, one))
