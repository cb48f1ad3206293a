import pytest

from appwalker.missions import parse_cards
from appwalker.missions.briefing import MAX_CONTROLS, briefing, offered
from appwalker.missions.choices import MissionChoice, Stage, Unfit, step_of
from appwalker.missions.conditions import unmet
from appwalker.missions.log import Ended, MissionLog
from appwalker.missions.targets import resolved
from appwalker.records.base import Point
from appwalker.records.job import WalkJob
from appwalker.records.step import Step
from tests.diagnostics.evidence import call, click, load
from tests.support.surfaces import APP, a_button, a_field, a_link, a_page, a_select, a_submit

LOGIN = a_page(a_field("Email", "email"), a_field("Password", "password"), a_submit("Sign in"), path="/login")
SIGN_UP = a_page(
    a_field("Email", "email"),
    a_field("Password", "password", autocomplete="new-password"),
    a_field("About you", "textarea"),
    a_select("Plan", "Free", "Pro"),
    a_submit("Create account"),
    path="/join",
)


def holds(kind, value, page, requests=()):
    return unmet(Step(action_type=f"assert_{kind}", value=value), page, requests) is None


def chosen(page, known="", pictured=False, may_log_in=True, **choice):
    stage = Stage(WalkJob(app_url=APP), page, page.controls, known, pictured, may_log_in)
    return step_of(MissionChoice(**choice), stage)


@pytest.mark.parametrize(
    ("pattern", "matching", "others"),
    [
        (
            "/cart",
            ["/cart", "/cart/?x=1", "/shop/cart", "/#/cart"],
            ["/cart/1", "/carts", "/login?next=/cart"],
        ),
        ("/", ["/", "/?x=1", "/#/"], ["/cart", "/cart/", "/#/cart"]),
        ("/orders/*", ["/orders/7"], ["/orders"]),
        ("/orders/{id}/edit", ["/orders/7/edit"], ["/orders/edit"]),
        ("*q=a.b*", ["/find?q=a.b&page=2"], ["/find?q=axb"]),
        ("*localhost*", ["/localhost"], ["/"]),
        ("https://shop.example/café", ["/caf%C3%A9"], ["/cafe"]),
        (r"re:^/orders/\d+$", ["/orders/7"], ["/old/orders/7"]),
    ],
)
def test_which_addresses_match(pattern, matching, others):
    assert [url for url in matching + others if holds("url", pattern, load(url))] == matching


def test_an_error_page_is_not_the_wanted_address_nor_proof_that_text_is_gone():
    missing = load("/done", status=404, text="Not found")
    assert not holds("url", "/done", missing)
    assert not holds("no_text", "Draft", missing)


def test_a_request_counts_once_the_server_has_answered_it():
    def met(wanted, **fields):
        return holds("request", wanted, load(), [call("/api/orders", **{"method": "POST"} | fields)])

    assert met("post /api/orders")
    assert met("/api/* 4xx", status=422)
    assert met("POST /api/orders 303", redirects=[APP])
    assert not met("POST /api/orders", status=500)
    assert not met("POST /api/orders", status=None, held=True)
    assert not met("PUT /api/orders")


def test_a_toast_counts_but_not_a_change_that_was_taken_back():
    toast = {"text": "", "appeared": ["Saved!"], "waited_s": 3}
    assert holds("text", "saved", click(**toast))
    assert not holds("text", "saved", click(**toast, requests=[call(status=500)]))
    assert not holds("text", "saved", click(**toast | {"waited_s": 0.2}))


def test_only_the_missions_own_unique_word_meets_a_condition():
    [card] = parse_cards("goal: x\nsuccess: {text: 'Note {{unique}}'}")
    mission_log = MissionLog(card, "zqaaaaa")
    mission_log.did([Step(action_type="open_url", value=APP)], load(text="Note zqbbbbb"))
    assert mission_log.lack
    mission_log.did([a_link("Note zqaaaaa", "/1").step("click")], click(text="Note zqaaaaa"))
    assert not mission_log.lack
    assert mission_log.path[-1].target_label == "Note {{unique}}"


def test_a_third_time_on_an_unchanged_page_is_a_loop_and_a_counter_is_none():
    mission_log = MissionLog(parse_cards("goal: x\nsuccess: {text: Done}")[0])
    for count in range(5):
        mission_log.did([a_button("More").step("click")], click(text=f"{count} ferns"))
        mission_log.note_choice("More", a_page())
    mission_log.note_choice("More", a_page())
    with pytest.raises(Ended, match="circles"):
        mission_log.note_choice("More", a_page())


def test_a_password_that_was_made_visible_is_not_photographed():
    mission_log = MissionLog(parse_cards("goal: x\nsuccess: {text: Done}")[0])
    mission_log.did([LOGIN.controls[1].step("fill", "{{password}}")], click())
    assert not mission_log.shows_password(LOGIN)
    assert mission_log.shows_password(a_page(a_field("Password", "text")))


def test_a_secret_goes_into_its_own_field_of_a_login():
    assert chosen(LOGIN, action="fill", control=1, text="{{username}}").value == "{{username}}"
    assert chosen(LOGIN, action="fill", control=2, text="{{password}}").value == "{{password}}"


@pytest.mark.parametrize(
    ("page", "choice"),
    [
        (LOGIN, {"action": "fill", "control": 1, "text": "{{password}}"}),
        (LOGIN, {"action": "fill", "control": 2, "text": "x{{password}}"}),
        (LOGIN, {"action": "fill", "control": 2, "text": "{{password}}", "may_log_in": False}),
        (LOGIN, {"action": "open", "text": "/find?q={{password}}"}),
        (LOGIN, {"action": "open", "text": "/find?q={{pass\tword}}"}),
        (SIGN_UP, {"action": "fill", "control": 2, "text": "{{password}}"}),
        (SIGN_UP, {"action": "fill", "control": 3, "text": "{{totp}}"}),
        (SIGN_UP, {"action": "select", "control": 4, "text": "{{password}}"}),
    ],
)
def test_a_secret_goes_nowhere_else(page, choice):
    with pytest.raises(Unfit, match="secrets"):
        chosen(page, **choice)


@pytest.mark.parametrize(
    "choice",
    [
        {"action": "open", "text": "https://other.example/"},
        {"action": "open", "text": "//other.example/"},
        {"action": "open", "text": "http://other.example\\@localhost:3000/"},
        {"action": "open", "text": "javascript:alert(1)"},
        {"action": "click", "control": 9},
        {"action": "click", "control": 0},
        {"action": "press_enter"},
        {"action": "fill", "control": 3, "text": "x"},
        {"action": "click_point", "x": 5, "y": 5},
        {"action": "click_point", "x": 5000, "y": 5, "pictured": True},
    ],
)
def test_a_choice_that_makes_no_step(choice):
    with pytest.raises(Unfit):
        chosen(LOGIN, **choice)


def test_a_point_is_taken_from_the_pages_corner():
    page = a_page(scrolled=Point(x=0, y=300))
    assert chosen(page, pictured=True, action="click_point", x=500, y=0).point == Point(x=640, y=300)


def test_a_made_up_address_is_made_unique_and_a_given_one_is_not():
    fill = {"action": "fill", "control": 1, "text": "ann@example.com"}
    assert chosen(SIGN_UP, **fill).value == "ann{{unique}}@example.com"
    assert chosen(SIGN_UP, known="Invite Ann@example.com", **fill).value == "ann@example.com"
    assert chosen(LOGIN, **fill).value == "ann@example.com"


def test_a_step_finds_its_control_by_a_persons_words():
    controls = [a_link("Email", "/mail"), a_field("Email address *", name="login"), a_select("Plan", "Pro")]
    page = a_page(*controls, a_button("Cart (2)"), a_button("Save draft"), a_button("Save all"))

    def found(action, label, value=None):
        step = resolved(Step(action_type=action, target_label=label, value=value), page)
        return step and (step.action_type, step.target_label, step.value)

    assert found("fill", "email", "x") == found("fill", "login", "x") == ("fill", "Email address *", "x")
    assert found("fill", "plan", "pro") == ("select", "Plan", "Pro")
    assert found("click", "cart") == ("click", "Cart (2)", None)
    assert found("click", "Save") is None


def test_a_menus_host_is_told_from_its_link():
    link = a_link("Guides", "/guides")
    page = a_page(link.model_copy(update={"href": None, "gestures": ["hover"]}), link)
    told = briefing(page, page.controls, "", [], {}, 5)
    assert [one.state for one in told.controls] == ["answers to hover, and not to a click", None]


def test_of_too_many_controls_those_that_the_card_speaks_of_are_offered():
    page = a_page(*(a_link(f"Rose {n}", f"/{n}") for n in range(300)), a_link("Silver fern", "/fern"))
    controls = offered(parse_cards("goal: Buy a fern\nsuccess: {text: x}")[0], page)
    assert len(controls) == MAX_CONTROLS
    assert controls[-1].name == "Silver fern"
