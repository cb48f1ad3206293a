"""What a model did in a walk, in the words and tables in which it is shown."""

from appwalker.records.ai_state import AiState, Decision
from appwalker.records.model_usage import ModelUsage
from appwalker.text.formatting import counted, listed, one_line, titled
from appwalker.views.tables import Code, Table

MAX_ROWS = 300

_EFFECTS = {
    "moved_up": "Moved up",
    "revived": "Added, though the rules had sampled it out",
    "moved_down": "Moved down",
    "left_out": "Not explored",
    "too_late": "None: it was already under way",
}
_ANSWERS = {True: "Accepted", False: "Rejected", None: "Not sent"}


def usage_line(usage: ModelUsage) -> str:
    def of(used: int, limit: int | None, noun: str) -> str:
        return counted(used, noun) if limit is None else f"{used:,} of {counted(limit, noun)}"

    spent = f"{of(usage.calls, usage.max_calls, 'call')} and {'about ' * usage.estimated}"
    spent += of(usage.tokens, usage.max_tokens, "token")
    name = f"{one_line(usage.model, 80)}, " if usage.model else ""
    cached = f"; {counted(usage.cached, 'answer')} from the cache" * bool(usage.cached)
    return name + spent + cached + f"; {counted(usage.failed, 'question')} unanswered" * bool(usage.failed)


def deeds_line(state: AiState) -> str:
    deeds = [
        ("ranked", sum(one.effect != "too_late" for one in state.decisions), "action"),
        ("marked", sum(one.effect != "too_late" for one in state.dead_ends), "dead end"),
        ("wrote", len(state.values), "set"),
        ("saw", len(state.controls_seen), "control"),
    ]
    ends = {"wrote": " of form values", "saw": " that the DOM hides or leaves nameless"}
    done = [f"{verb} {counted(count, noun)}{ends.get(verb, '')}" for verb, count, noun in deeds if count]
    late = sum(one.effect == "too_late" for one in (*state.decisions, *state.dead_ends))
    return (
        (f"It {listed(done)}." if done else "It changed nothing in the exploration.")
        + f" Its advice on {counted(late, 'action')} came too late." * bool(late)
        + f" The leash held back {len(state.refused):,} of its proposals." * bool(state.refused)
    )


def facts_of(state: AiState) -> dict[str, str]:
    by_purpose = ", ".join(f"{name} {count:,}" for name, count in state.usage.calls_by_purpose.items())
    facts = {"Mode": state.mode, "Goal": state.goal, "Model": usage_line(state.usage), "Calls": by_purpose}
    return {name: words for name, words in facts.items() if words}


def tables_of(state: AiState) -> list[Table]:
    """Those that have a row."""
    values = [
        (
            one.page,
            "; ".join(one.complaints),
            Code("; ".join(f"{label} = {value}" for label, value in one.values.items())),
            _ANSWERS[one.accepted],
        )
        for one in state.values
    ]
    seen = []
    for one in state.controls_seen:
        element = one.selector or f"at {one.point.x:.0f}, {one.point.y:.0f}"
        seen.append((one.label, titled(one.kind), one.page, Code(element)))
    refused = [(one.action, one.page, one.reason) for one in state.refused]
    tables = [
        _decisions("Decisions", state.decisions),
        _decisions("Dead ends", state.dead_ends),
        Table("Form values", ("Where", "Complaint", "Values", "Result"), values, MAX_ROWS),
        Table("Controls seen in screenshots", ("Label", "Kind", "Where", "Element"), seen, MAX_ROWS),
        Table("Proposals that the leash held back", ("Action", "Where", "Why"), refused),
    ]
    return [table for table in tables if table.rows]


def _decisions(title: str, decisions: list[Decision]) -> Table:
    rows = [(one.action, one.page, one.reason, _EFFECTS[one.effect]) for one in decisions]
    return Table(title, ("Action", "Where", "The model's reason", "Effect"), rows, MAX_ROWS)
