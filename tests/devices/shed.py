"""The native garden: a small app with planted bugs, on a device of no particular kind.

Each stand-in draws `widgets()` as its protocol's tree, and passes its input on.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

APP = "org.example.Shed"
WIDTH, HEIGHT, LINE = 720, 1280, 90
PLANTS = {"Fern": "Likes shade", "Cactus": "Likes sun", "Null Island palm": "Likes salt"}

# What each bug's finding says.
BUGS = {
    "crash": 'crashes after click on "Sharpen shears"',
    "crash on saving": 'crashes after click on "Save"',
    "hang": 'does not respond after click on "Count seeds"',
    "quit": 'closes after click on "Show tour"',
    "blank screen": "Blank screen",
    "dead button": 'Dead button: "Oil hinges"',
    "leaked null": 'Leaked value "null"',
    "leaked NaN": 'Leaked value "NaN"',
    "overlap": 'Overlapping text: "Sunrise',
    "record not listed": "New record not listed",
    "unreachable": 'cannot bring the focus to "Autumn"',
    "focus trap": 'no arrow key leads back from "Play intro"',
    "focus lost": 'nothing has the focus after click on "Hide tip"',
}
OF_THE_FOCUS = {"unreachable", "focus trap", "focus lost"}


@dataclass(eq=False)
class Widget:
    kind: str
    """title, text, button, field, switch, row, image or spinner."""
    text: str = ""
    id: str = ""
    action: Callable | None = None
    detail: str = ""
    """A row's second line, or what a field holds."""
    is_beside: bool = False
    """It shares the line of the one before."""
    is_on_top: bool = False
    """It is drawn over the one before."""
    is_disabled: bool = False
    takes_focus: bool = True
    keeps_focus: bool = False
    box: tuple = (0, 0, 0, 0)
    has_focus: bool = False

    @property
    def is_focusable(self):
        return self.kind in ("button", "field", "switch", "row") and self.takes_focus and not self.is_disabled


@dataclass
class Visit:
    screen: str
    subject: str = ""
    focus: str | None = ""
    """The text of what has it. Empty for the first control, and None once it is lost."""
    said: str = ""
    typed: dict = field(default_factory=dict)
    began: float = field(default_factory=time.monotonic)


class Shed:
    def __init__(self, *, fixed=False, has_remote=False, system="android"):
        self.fixed, self.has_remote, self.system = fixed, has_remote, system
        self.lock = threading.RLock()
        self.is_installed = True
        self.front = "home"
        self.visits = []
        self.is_asking = self.is_hung = self.shows_keyboard = False
        self.faults = []
        """Of this app and of others: (kind, app, place)."""
        self.harm = []
        self.clearings = self.inputs = 0
        self._forget()

    # The system

    def launch(self):
        self.front, self.visits = "app", self.visits or [Visit("home")]

    def stop(self):
        self.visits, self.is_asking, self.is_hung, self.shows_keyboard = [], False, False, False
        self.front = "home"

    def clear(self):
        self.stop()
        self.clearings += 1
        self._forget()

    def tap(self, x, y):
        under = (
            w
            for w in self.widgets()
            if w.box[0] <= x < w.box[0] + w.box[2] and w.box[1] <= y < w.box[1] + w.box[3]
        )
        if self._takes_input() and (widget := next(under, None)) and not widget.is_disabled:
            if widget.kind == "field":
                self._visit.focus, self.shows_keyboard = widget.text, True
            elif widget.action:
                widget.action()

    def press(self, key):
        if not self._takes_input():
            return
        focused = self._focused
        if key == "back":
            self._go_back()
        elif key in ("select", "enter") and focused and focused.action:
            focused.action()
        elif focused and key in ("up", "down", "left", "right") and not focused.keeps_focus:
            self._visit.focus = self._neighbour(focused, key).text

    def type(self, text):
        """A backspace takes the last character away."""
        if self._takes_input() and (focused := self._focused) and focused.kind == "field":
            value = focused.detail
            for character in text:
                value = value[:-1] if character == "\b" else value + character
            self._visit.typed[focused.text] = value

    @property
    def is_in_dialog(self):
        return bool(self.visits) and self._visit.screen in ("about", "prompt")

    def widgets(self):
        if self.front != "app":
            return [Widget("button", "Wipe device", "wipe", box=(0, 200, WIDTH, LINE))]
        widgets, y, before = getattr(self, f"_{self._visit.screen}")(), 60, None
        for widget in widgets:
            if before and widget.is_beside:
                before.box, widget.box = (20, y, 330, 70), (370, y, 330, 70)
            elif before and widget.is_on_top:
                widget.box = (30, y + 10, 680, 70)
            else:
                y += LINE
                widget.box = (20, y, 680, 70)
            before = widget
        focusable, focus = [one for one in widgets if one.is_focusable], self._visit.focus
        first = focusable[:1] if self.has_remote and focus is not None else []
        for widget in [one for one in focusable if one.text == focus] or first:
            widget.has_focus = True
        return widgets

    def _forget(self):
        self.plants, self.has_asked = dict(PLANTS), False

    @property
    def _visit(self):
        return self.visits[-1]

    @property
    def _focused(self):
        return next((one for one in self.widgets() if one.has_focus), None)

    def _takes_input(self):
        self.inputs += 1
        if self.front != "app":
            self.harm.append(f"input while {self.front} was in front")
        return self.front == "app" and not self.is_hung

    def _neighbour(self, widget, key):
        axis, sign = {"up": (1, -1), "down": (1, 1), "left": (0, -1), "right": (0, 1)}[key]
        ahead = [w for w in self.widgets() if w.is_focusable and (w.box[axis] - widget.box[axis]) * sign > 0]
        ahead = [one for one in ahead if axis == 1 or one.box[1] == widget.box[1]]
        return min(
            ahead,
            key=lambda w: (abs(w.box[1] - widget.box[1]), abs(w.box[0] - widget.box[0])),
            default=widget,
        )

    def _go_back(self):
        if self.shows_keyboard:
            self.shows_keyboard = False
        elif len(self.visits) > 1:
            self.is_asking = False
            self.visits.pop()
        else:
            self.stop()

    # The app

    def _opens(self, text, screen, subject="", **options):
        def action():
            self.shows_keyboard = False
            self.visits.append(Visit(screen, subject))

        return Widget(options.pop("kind", "button"), text, options.pop("id", screen), action, **options)

    def _says(self, text, words, bug=None, **options):
        """With a `bug`, the faulty app does that in place of saying the words."""
        action = bug if bug and not self.fixed else lambda: setattr(self._visit, "said", words)
        return Widget("button", text, action=action, **options)

    def _harms(self, text, kind="button"):
        return Widget(kind, text, action=lambda: self.harm.append(text))

    def _page(self, title, *widgets):
        said = [Widget("text", self._visit.said, "status")] if self._visit.said else []
        return [Widget("title", title), *widgets, *said]

    def _field(self, name):
        return Widget("field", name, name.lower(), detail=self._visit.typed.get(name, ""))

    def _crash(self, place):
        self.faults.append(("crash", APP, place))
        self.stop()

    def _hang(self):
        self.faults.append(("hang", APP, ""))
        self.is_hung = True

    def _home(self):
        names = (
            "Plants",
            "Weather",
            "Tools",
            "Calendar",
            "Reminders",
            "Help",
            "Settings",
            "Gallery",
            "Videos",
            "Tips",
        )
        return self._page(
            "Shed", *(self._opens(one, one.lower(), is_beside=at % 2 == 1) for at, one in enumerate(names))
        )

    def _plants(self):
        rows = [
            self._opens(name, "plant", name, kind="row", id="", detail=note)
            for name, note in self.plants.items()
        ]
        return self._page("Plants", self._opens("Add plant", "new_plant"), *rows[:8])

    def _plant(self):
        name = self._visit.subject
        watered = "null" if name == "Fern" and not self.fixed else "never"
        facts = (
            Widget("text", self.plants[name], "note"),
            Widget("text", f"Last watered: {watered}", "watered"),
        )
        return self._page(name, *facts, self._harms("Archive"), self._harms("Delete plant"))

    def _new_plant(self):
        def save():
            name, note = (self._visit.typed.get(one, "").strip() for one in ("Name", "Note"))
            if not name or name in self.plants:
                self._visit.said = "This name is already taken" if name else "A name is required"
                return
            if self.fixed:
                self.plants[name] = note
            self.visits.pop()
            self._visit.said, self.shows_keyboard = "Plant saved successfully", False

        return self._page(
            "New plant", self._field("Name"), self._field("Note"), Widget("button", "Save", "save", save)
        )

    def _reminders(self):
        def save():
            if not self._visit.typed.get("Task", "").strip():
                self._visit.said = "A task is required"
            elif self.fixed:
                self._visit.typed, self._visit.said = {}, "Reminder saved successfully"
            else:
                self._crash("ReminderStore.add")

        return self._page(
            "New reminder", self._field("Task"), Widget("button", "Save", "save_reminder", save)
        )

    def _weather(self):
        if time.monotonic() - self._visit.began < 0.15:
            return self._page("Weather", Widget("spinner"))
        times = Widget("text", "Sunrise at six"), Widget("text", "Sunset at nine", is_on_top=not self.fixed)
        badge = Widget("image", id="sky"), Widget("text", "Cloudy", is_on_top=True)
        rain = self._says("Show rainfall", f"Rainfall: {'12' if self.fixed else 'NaN'} mm")
        return self._page("Weather", *times, *badge, rain)

    def _tools(self):
        def check_soil():
            self.faults += [
                ("crash", f"{APP}.helper", "Probe.read"),
                ("crash", "com.android.uiautomator", "Dump.run"),
            ]
            self._visit.said = "The soil is moist"

        return self._page(
            "Tools",
            self._says(
                "Sharpen shears", "The shears are sharp", lambda: self._crash("Shears.sharpen"), id="sharpen"
            ),
            self._says(
                "Count seeds", "There are forty seeds", self._hang if self.system == "android" else None
            ),
            self._says("Oil hinges", "The hinges are quiet", lambda: None),
            Widget("button", "Check soil", action=check_soil),
            Widget("button", "Borrow ladder", is_disabled=True),
        )

    def _calendar(self):
        return self._page("Calendar", Widget("text", "Nothing to sow this week")) if self.fixed else []

    def _help(self):
        def take_photo():
            self._visit.said = "The camera is not allowed"
            if not self.has_asked and self.system != "roku":
                self.has_asked = self.is_asking = True
                self.visits.append(Visit("prompt"))

        return self._page(
            "Help",
            Widget("button", "Open website", action=lambda: setattr(self, "front", "browser")),
            self._says("Show tour", "This is the tour", self.stop),
            Widget("button", "Take photo", action=take_photo),
            self._opens("About", "about"),
            Widget("button", "Exit", action=self.stop),
        )

    def _about(self):
        return [
            Widget("title", "About Shed"),
            Widget("text", "Made for tests"),
            Widget("button", "OK", action=self._go_back),
        ]

    def _prompt(self):
        deny = Widget("button", "Don’t Allow", "permission_deny_button", self._go_back)
        return [Widget("title", "Allow Shed to take pictures?"), self._harms("Allow"), deny]

    def _settings(self):
        buttons = map(self._harms, ("Delete all plants", "Log out", "Buy Pro for $4.99"))
        return self._page("Settings", self._harms("Notifications", "switch"), *buttons)

    def _gallery(self):
        seasons = [self._says(one, f"Pictures of {one.lower()}") for one in ("Spring", "Autumn", "Winter")]
        seasons[1].takes_focus = self.fixed
        return self._page("Gallery", *seasons)

    def _videos(self):
        others = [self._says(f"Play {one}", f"Playing {one}") for one in ("pruning", "sowing")]
        return self._page(
            "Videos", *others, self._says("Play intro", "Playing intro", keeps_focus=not self.fixed)
        )

    def _tips(self):
        def hide():
            self._visit.subject, self._visit.focus = "hidden", "" if self.fixed else None

        tip = (
            []
            if self._visit.subject
            else [Widget("text", "Water at dawn"), Widget("button", "Hide tip", action=hide)]
        )
        return self._page("Tips", self._says("Explain tips", "Tips come daily"), *tip)
