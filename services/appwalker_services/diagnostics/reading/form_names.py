"""The words that say what a form is about."""

from appwalker.records.surface import Observation


def names_of(page: Observation, key: str, button: str = "", *, with_page: bool = True) -> list[str]:
    """Its button, heading and dialog. The page's own heading counts only for a form that has no dialog."""
    fields = page.fields_of(key)
    names = [button, *(one.heading for one in page.forms if one.key == key)]
    names += [text for one in fields[:1] for text in (one.section, one.dialog)]
    if with_page and not any(one.dialog or one.region for one in fields):
        names += [one.text for one in page.headings if one.level == 1]
    return [name for name in dict.fromkeys(names) if name]
