"""A walk's screenshots, as the shared macros ask for them."""

from functools import cached_property
from typing import Annotated

from fastapi import Query, Response

from appwalker.records.base import Box
from appwalker.records.finding import Shot
from appwalker.records.walk import State, Walk
from appwalker.views.environment import ShownPicture
from appwalker.views.marking import redraw
from appwalker_services.gateway.access import Caller, Ops
from appwalker_services.gateway.dashboard.rendering import link
from appwalker_services.gateway.dashboard.routing import page_router
from appwalker_services.gateway.links import WALKS
from appwalker_services.gateway.operations import Operations
from appwalker_services.gateway.refusals import NoSuchRecord
from appwalker_services.gateway.users import User

MOST_PIXELS = 2_200_000
_MARK = r"^(-?\d{1,6},){3}-?\d{1,6}$"

router = page_router()


class WalkPictures:
    def __init__(self, ops: Operations, user: User, walk: Walk) -> None:
        self._operations, self._user, self._walk = ops, user, walk

    @cached_property
    def files(self) -> set[str]:
        return set(self._operations.walks.file_names(self._user, self._walk.walk_id))

    def of(self, shot: Shot | None) -> ShownPicture | None:
        if shot is None or (src := self.path(shot)) is None:
            return None
        return ShownPicture(src, self._walk.config.viewport.width, self._walk.config.viewport.height)

    def of_state(self, state: State) -> ShownPicture | None:
        return self.of(Shot(key=state.screenshot)) if state.screenshot else None

    def file(self, key: str) -> str:
        return WALKS + link(self._walk.walk_id, "files", *key.split("/"))

    def path(self, shot: Shot) -> str | None:
        if shot.key not in self.files:
            return None
        mark = shot.mark and ",".join(f"{side:.0f}" for side in shot.mark.model_dump().values())
        return link("walks", self._walk.walk_id, "picture", file=shot.key, mark=mark)


@router.get("/walks/{walk_id}/picture")
def show_picture(
    walk_id: str, file: str, user: Caller, ops: Ops, mark: Annotated[str | None, Query(pattern=_MARK)] = None
) -> Response:
    box = Box.model_validate(dict(zip(Box.model_fields, mark.split(","), strict=True))) if mark else None
    jpeg = redraw(ops.walks.file(user, walk_id, file), box, MOST_PIXELS)
    if jpeg is None:
        raise NoSuchRecord("picture", file)
    headers = {"Cache-Control": "private, max-age=3600", "Vary": "Cookie"}
    return Response(jpeg.data, media_type="image/jpeg", headers=headers)
