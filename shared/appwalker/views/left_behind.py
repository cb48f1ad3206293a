"""What a walk has added to the app, and what its clean-up has removed again."""

from appwalker.records.walk import Walk
from appwalker.text.formatting import counted, listed
from appwalker.views.tables import Code, Table
from appwalker.web.urls import short_url

NO_NAME = "(nothing was typed)"


def left_behind_line(walk: Walk) -> str:
    """Empty where the walk has added nothing."""
    sure = sum(one.count for one in walk.left_behind if one.confirmed)
    unsure = sum(one.count for one in walk.left_behind) - sure
    deeds = [f"left {counted(sure, 'record')} behind"] if sure else []
    if unsure:
        deeds.append(f"may have added {f'{unsure:,} more' if sure else counted(unsure, 'record')}")
    if not walk.config.clean_up:
        return f"The walk {listed(deeds)}; --clean-up deletes what a walk adds." if deeds else ""
    if not (deeds or walk.cleaned_up):
        return ""
    return f"The walk removed {counted(walk.cleaned_up, 'record')} of its own, " + (
        f"{'but ' * (len(deeds) == 1)}{listed(deeds)}." if deeds else "and left none behind."
    )


def left_behind_table(walk: Walk) -> Table:
    has_reasons = walk.config.clean_up
    rows = [
        (
            one.name or NO_NAME,
            Code(short_url(one.url, walk.app_url)),
            one.target_label or "",
            ("Yes" if one.confirmed else "Maybe") + f", {one.count:,} times" * (one.count > 1),
            *([one.reason] if has_reasons else []),
        )
        for one in walk.left_behind
    ]
    columns = ("Name", "Where", "Control", "Added", *(["Why it stayed"] if has_reasons else []))
    return Table("Records left behind", columns, rows)
