"""Questions that tests ask of a finished walk."""

from urllib.parse import urlsplit


def alarms(walk):
    """The messages of all findings above info."""
    return [finding.message for finding in walk.findings if finding.severity != "info"]


def thrown(walk):
    """The last word of each alarm. Fixtures prove that a control was reached by throwing its name."""
    return {message.partition("; then:")[0].split()[-1] for message in alarms(walk)}


def finding(walk, text):
    (found,) = [one for one in walk.findings if text in one.message]
    return found


def routes(walk):
    return {state.route_template for state in walk.states}


def paths_asked(site, prefix):
    return {hit.path for hit in site.hits if hit.path.startswith(prefix)}


def states_at(walk, path):
    return [state for state in walk.states if urlsplit(state.url).path == path]


def boom(name):
    """An inline handler's body."""
    return f"throw new Error('{name}')"
