"""Pages and offers in a few words, for the model and for the record."""

from appwalker.text.formatting import one_line
from appwalker.text.masking import mask
from appwalker.web.urls import local_part
from appwalker_services.frontier.planning.nodes import Node, Offer

_LABEL_CHARACTERS = 80


def address(url: str) -> str:
    """What looks like an id or a token is left out of the query."""
    path, mark, query = local_part(url).partition("?")
    return one_line(path + mark + mask(query), _LABEL_CHARACTERS)


def page_of(node: Node) -> str:
    page = node.state.page if node.state else None
    name = one_line(page.dialog or page.heading or page.title, 60) if page else ""
    return f"{address(node.url)} ({name})" if name else address(node.url)


def action_of(offer: Offer) -> str:
    action, step = offer.action, offer.action.step
    if step.action_type == "open_url":
        return f"open {address(step.value or '')}"
    label = one_line(offer.seen_as or step.target_label or "", _LABEL_CHARACTERS)
    target = f'"{label}"' if label else "a control with no name" if step.selector else "the page"
    verb = step.action_type.replace("_", " ")
    value = f" {one_line(step.value, 40)} in" if step.value else ""
    return f"{'fill in the form and ' * bool(action.fills)}{verb}{value} {target}"
