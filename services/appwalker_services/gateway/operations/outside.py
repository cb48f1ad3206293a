"""What outside explorers post to a walk. Posting the same thing twice adds it once."""

import base64
import contextlib
import hashlib
import io
from collections.abc import Iterator

from appwalker.api.requests import NewFinding, NewState, NewTransition
from appwalker.records.finding import Finding
from appwalker.records.walk import State, Transition, Walk
from appwalker.secrets.redaction import Redactor
from appwalker.storage.archive import Archive, Summary
from appwalker.storage.scenario_files import step_problem
from appwalker_services.gateway.operations.additions import (
    Additions,
    edge_of,
    finding_from,
    state_from,
    transition_from,
)
from appwalker_services.gateway.operations.walks import Walks
from appwalker_services.gateway.refusals import Conflict, Invalid
from appwalker_services.gateway.users import User

MAX_ADDITIONS = 5000
_MAX_PIXELS = 40_000_000


class Outside:
    def __init__(self, archive: Archive, walks: Walks) -> None:
        self._archive = archive
        self._walks = walks

    def add_state(self, user: User, walk_id: str, new: NewState) -> State:
        with self._adding(user, walk_id) as (walk, additions):
            state = state_from(Redactor().record(new), walk)
            if known := next((one for one in walk.states if one.state_id == state.state_id), None):
                return known
            if new.screenshot_base64:
                state.screenshot, picture = _picture(new.screenshot_base64)
                self._archive.files(walk_id).put(state.screenshot, picture)
            additions.states.append(state)
            return state

    def add_transition(self, user: User, walk_id: str, new: NewTransition) -> Transition:
        with self._adding(user, walk_id) as (walk, additions):
            transition = transition_from(new, walk)
            if known := next((one for one in walk.transitions if edge_of(one) == edge_of(transition)), None):
                return known
            additions.transitions.append(transition)
            return transition

    def add_finding(self, user: User, walk_id: str, new: NewFinding) -> Finding:
        with self._adding(user, walk_id) as (walk, additions):
            for number, step in enumerate(new.path):
                if problem := step_problem(step):
                    raise Invalid(f"path.{number}", f"it needs {problem}")
            finding = finding_from(Redactor().record(new), walk)
            for known in walk.findings:
                if known.dedup_key == finding.dedup_key:
                    return known
                if known.finding_id == finding.finding_id:
                    raise Conflict(f"finding_id: {known.finding_id!r} is another finding of this walk.")
            additions.findings.append(finding)
            return finding

    @contextlib.contextmanager
    def _adding(self, user: User, walk_id: str) -> Iterator[tuple[Walk, Additions]]:
        self._walks.summary(user, walk_id)
        files = self._archive.files(walk_id)
        with self._walks.locked(walk_id):
            walk, additions = self._walks.get(user, walk_id), Additions.read(files)
            size = additions.size
            if size >= MAX_ADDITIONS:
                raise Conflict(f"A walk takes at most {MAX_ADDITIONS:,} posted records.")
            yield walk, additions
            if additions.size == size:
                return
            additions.write(files)
            if walk.status != "running":
                self._archive.publish(additions.onto(walk), [])
            elif self._walks.is_open_to_its_explorer(user, walk_id):
                self._archive.announce(Summary.of(additions.onto(walk)).model_copy(update={"outside": True}))


def _picture(text: str) -> tuple[str, bytes]:
    """Its path below the walk's folder, and its bytes."""
    from PIL import Image

    try:
        data = base64.b64decode(text, validate=True)
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG")) as image:
            if image.width * image.height > _MAX_PIXELS:
                raise ValueError
            image.load()
            ending = "png" if image.format == "PNG" else "jpg"
    except (ValueError, OSError, SyntaxError, Image.DecompressionBombError):
        raise Invalid("screenshot_base64", "it must be a PNG or JPEG of up to 40 megapixels") from None
    return f"screenshots/{hashlib.sha256(data).hexdigest()[:16]}.{ending}", data
