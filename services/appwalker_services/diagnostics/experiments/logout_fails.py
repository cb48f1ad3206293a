"""After logging out, the page that one was on no longer shows one as logged in.

It runs only where the user has allowed the control by name, and in a login of its own, so that the walk's
other browsers keep theirs. The page before the click is the control: it offers to log out.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from appwalker.checks import Context, Evidence, Inconclusive, Passed, Proposal, Sighting, Step, Traits
from appwalker.leash import Leash
from appwalker.missions.logins import ENDS_LOGIN
from appwalker.records.job import WalkJob
from appwalker.text.words import says
from appwalker.web.login_pages import asks_for_login, entrances, offers_logout
from appwalker_services.diagnostics.actions import arrived, brief
from appwalker_services.diagnostics.reading.read_page import ReadPage

TRAITS = Traits(export="text_absent")
WRITES = True
STEPWISE = True


def propose(evidence: Evidence, context: Context) -> Iterator[Proposal]:
    page, steps = evidence.page, evidence.steps
    has_own_login = any(step.is_input and says("password", step.target_label or "") for step in steps)
    if not (page and context.config.allow_destructive and (evidence.logged_in or has_own_login)):
        return
    leash = Leash(WalkJob(app_url=page.url, config=context.config))
    usable = (one for one in page.controls if not (one.obscured or one.disabled or one.field))
    ways_out = (one for one in usable if says("logout", one.name))
    allowed = (one for one in ways_out if leash.control(one.step("click"), one, page).verdict == "allow")
    if not (control := next(allowed, None)):
        return
    here = takewhile(
        lambda step: step.page_url == page.url and not (step.wrote or step.is_input), reversed(steps)
    )
    menus = [step for step in here if step.action_type in ("click", "hover") and not has_own_login][:1]
    look, click = (
        control.step(kind).model_copy(update={"page_url": page.url}) for kind in ("focus", "click")
    )
    ending = [click, Step(action_type="open_url", value=page.url), *menus, look]
    ending = [step.model_copy(update={"breaks": ENDS_LOGIN}) for step in ending]
    yield Proposal(subject="log out", path=steps, steps=[look, *ending])


def judge(run: Sequence[Evidence], context: Context) -> Iterator[Sighting]:
    if len(run) < 3:
        return
    inside, clicked, reopened, *later = map(ReadPage, run)
    _rule_out_a_question(inside, clicked)
    if any(
        context.is_foreign(url) for one in reopened.evidence.requests if one.is_page for url in one.redirects
    ):
        raise Inconclusive("another site may have logged the browser in again")
    is_out = asks_for_login(reopened.page) or entrances(reopened.page) or reopened.page.url != inside.page.url
    if is_out and not offers_logout(reopened.page):
        raise Passed
    if later and later[-1].step.action_type == "focus" and offers_logout(later[-1].page):
        if any(one.field and one.field.kind == "password" for one in later[-1].page.controls):
            raise Inconclusive("the page asks for a password, so it may offer to log out to anybody")
        yield Sighting(
            category="wrong_behaviour",
            severity="major",
            message=f'Logout fails: the browser is still logged in after "{brief(clicked.label, 50)}"',
            cause="logout",
            expected="Opened again, the same page asks for a login or shows a guest's view.",
            actual=f'It opens with no login, and still offers "{brief(clicked.label, 50)}".',
            facts={"text": clicked.label if clicked.label in later[-1].text else ""},
        )


def _rule_out_a_question(inside: ReadPage, clicked: ReadPage) -> None:
    evidence, came = clicked.evidence, set(clicked.cells) - set(inside.cells)
    if evidence.held:
        raise Inconclusive("the leash held the logout back")
    if not (evidence.had_effect or arrived(evidence)):
        raise Inconclusive("the control does nothing, which is a dead control")
    if any(says("asks_first", line) or line.endswith("?") for line in came) and offers_logout(clicked.page):
        raise Inconclusive("the app asks before it logs out")
