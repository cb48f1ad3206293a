"""`report.md`: the report's substance for a pull request, a ticket or a model."""

from collections import Counter
from collections.abc import Iterator

from appwalker.records.base import SEVERITIES
from appwalker.records.finding import Place, Shot
from appwalker.text.formatting import titled
from appwalker.text.markdown import bullets, code, fenced, table, text
from appwalker.views import guidance
from appwalker.views.expectations import expectations_table
from appwalker.views.findings import Card, contrast_table
from appwalker.views.left_behind import left_behind_line, left_behind_table
from appwalker.views.reviews import NOTE_CHARS, review_line
from appwalker.views.tables import experiments
from appwalker_services.emitter.report import tables
from appwalker_services.emitter.report.content import Content
from appwalker_services.emitter.report.pictures import Pictures
from appwalker_services.emitter.report.tables import Code, Flag, Table

MAX_FLAG_CHARS = 4000


def markdown_of(content: Content) -> str:
    sections = (
        _overview,
        _flows,
        _expectations,
        _findings,
        _experiments,
        _missions,
        _model,
        _screens,
        _scenarios,
        _safety,
        _not_covered,
    )
    return "\n\n".join(block for section in sections for block in section(content) if block) + "\n"


def _overview(content: Content) -> Iterator[str]:
    walk = content.walk
    counts = Counter(finding.severity for finding in walk.findings)
    yield f"# App Walker report: {text(walk.app_name)}"
    yield f"**{text(content.headline, 1000)}**"
    yield table([titled(name) for name in SEVERITIES], [[str(counts[name]) for name in SEVERITIES]])
    names = [f"App: {code(walk.app_url)}", f"Walk: {code(walk.walk_id)}, {content.when}"]
    yield bullets([*names, *(f"{fact.name}: {text(fact.words)}" for fact in content.facts)])


def _flows(content: Content) -> Iterator[str]:
    if content.walk.flows:
        flows = tables.flows(content.walk)
        yield from ("## Flows", _table(flows), flows.rest)


def _expectations(content: Content) -> Iterator[str]:
    if content.walk.expectations:
        yield from ("## Expectations", _table(expectations_table(content.walk)))


def _findings(content: Content) -> Iterator[str]:
    if content.cards:
        yield "## Findings"
    for card in content.cards:
        yield from _finding(card, content.pictures)


def _finding(card: Card, pictures: Pictures) -> Iterator[str]:
    finding = card.finding
    yield f"### {card.number}. {titled(finding.severity)}: {text(card.title)}"
    yield f"{text(titled(card.kind))} on {code(finding.route_template)}. {card.proof}"
    yield text(review_line(finding), NOTE_CHARS)
    yield contrast_table(finding)
    for figure in card.figures:
        if path := pictures.path(figure.shot):
            yield f"![{figure.caption}]({path})"
    if finding.steps:
        yield "Steps:"
        yield "\n".join(f"{number}. {text(step)}" for number, step in enumerate(card.steps, start=1))
    yield "Where:"
    yield bullets(_place(place) for place in card.places)
    if card.evidence:
        yield "Evidence:"
        yield fenced(card.evidence)
    if trace := finding.evidence.trace:
        yield f"[The replay's trace]({pictures.file(trace)}) opens with `playwright show-trace`."
    yield "Reproduce it, with the login options that the walk had:" if card.needs_login else "Reproduce it:"
    yield fenced("\n".join(f"# {command.purpose}\n{command.line}" for command in card.commands), "sh")


def _place(place: Place) -> str:
    label = f"“{text(place.target_label)}”" if place.target_label else ""
    label = text(place.target_description) if place.target_description else label
    return " ".join(filter(None, (code(place.url), label, code(place.selector or ""))))


def _experiments(content: Content) -> Iterator[str]:
    if content.walk.experiments:
        runs = experiments(content.walk)
        yield from ("## Experiments", _table(runs), runs.rest)


def _missions(content: Content) -> Iterator[str]:
    if content.walk.missions:
        yield "## Missions"
    for mission in content.walk.missions:
        yield f"### {titled(mission.outcome)}: {text(mission.name)}"
        yield text(f"Goal: {mission.goal}") if mission.goal else ""
        yield text(mission.reason) + " A model chose the steps." * mission.by_model
        if mission.screenshot and (path := content.pictures.path(Shot(key=mission.screenshot))):
            yield f"![The last page]({path})"
        yield "\n".join(f"{number}. {text(step)}" for number, step in enumerate(mission.steps, start=1))
        lines = [f"{'Holds' if one.holds else 'Unmet'}: {text(one.condition)}" for one in mission.conditions]
        refused = (one for one in mission.turns if not one.done)
        yield bullets([*lines, *(text(f"Not carried out: {one.action}. {one.outcome}") for one in refused)])
        if mission.scenario_id:
            yield f"Replay it with no model: {code(f'appwalker replay {mission.scenario_id}')}"


def _model(content: Content) -> Iterator[str]:
    if not (state := content.ai_state):
        return
    yield "## What the model did"
    yield bullets(f"{name}: {text(words, 2000)}" for name, words in guidance.facts_of(state).items())
    yield guidance.deeds_line(state)
    yield bullets(map(text, state.notes))
    for data in guidance.tables_of(state):
        yield from (f"### {data.title}", _table(data), data.rest)


def _screens(content: Content) -> Iterator[str]:
    if not content.screens:
        return
    yield "## By screen"
    yield "The state graph is in [graph.mmd](graph.mmd), and drawn in [report.html](report.html)."
    rows = (
        (
            text(screen.name, 80),
            code(screen.route),
            *(str(count) for count in (len(screen.visits), screen.actions, screen.untried)),
            ", ".join(f"{content.numbers[one.finding_id]} ({one.severity})" for one in screen.findings),
        )
        for group in content.screen_groups.values()
        for screen in group
    )
    yield table(("Screen", "Route", "States", "Actions", "Untried", "Findings"), rows)


def _scenarios(content: Content) -> Iterator[str]:
    if content.scenarios:
        yield "## Scenarios"
    yield bullets(
        f"{text(scenario.title or scenario.name)}: "
        + ", ".join(f"[{name}]({path})" for name, path in content.files_of(scenario).items())
        for scenario in content.scenarios
    )


def _safety(content: Content) -> Iterator[str]:
    yield "## Writes"
    yield f"{content.writing}."
    yield _table(tables.writes(content.walk))
    if added := left_behind_line(content.walk):
        yield from ("## Left behind", added, _table(left_behind_table(content.walk)))
    yield "## Held back"
    yield _table(tables.held_back(content.walk)) or "Nothing was held back."


def _not_covered(content: Content) -> Iterator[str]:
    yield "## Not covered"
    shares = [f"{s.name}: {s.part:,} of {s.whole:,} ({s.percent}%)" for s in content.shares]
    yield bullets([*shares, *(text(line) for line in content.omissions)])
    for gap in tables.gaps(content.walk):
        yield from (f"### {gap.title}", _table(gap), gap.rest)


def _table(data: Table) -> str:
    return table(data.columns, ([_cell(cell) for cell in row] for row in data.shown)) if data.rows else ""


def _cell(cell: str) -> str:
    if isinstance(cell, Flag):
        return code(cell, MAX_FLAG_CHARS)
    return code(cell) if isinstance(cell, Code) else text(cell)
