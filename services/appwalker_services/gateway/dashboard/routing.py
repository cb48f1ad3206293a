"""What all pages have in common: posted forms, and failures shown as pages."""

from collections.abc import Callable, Coroutine, Iterable
from http import HTTPStatus
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from appwalker.storage.stores.documents import first_problem
from appwalker_services.gateway.dashboard.labels import in_form_words
from appwalker_services.gateway.dashboard.rendering import render
from appwalker_services.gateway.paging import plain_name
from appwalker_services.gateway.refusals import FAILURES, Invalid, NoSuchRecord, NotSignedIn, refusal_for
from appwalker_services.gateway.users import User

M = TypeVar("M", bound=BaseModel)

_CHOICES = ("status", "severity", "show")
_TITLES = {
    401: "You are not signed in",
    404: "Not found",
    409: "That cannot be done",
    422: "That is not valid",
}


async def _fields(request: Request) -> dict[str, str]:
    """A field that was left blank is left out."""
    pairs = parse_qsl((await request.body()).decode(errors="replace"))
    return {name: value for name, value in pairs if value.strip()}


Fields = Annotated[dict[str, str], Depends(_fields)]


async def _arguments(request: Request) -> dict[str, str]:
    return {
        name: value.strip().lower() if name in _CHOICES else value.strip()
        for name, value in request.query_params.items()
        if value.strip()
    }


Arguments = Annotated[dict[str, str], Depends(_arguments)]
"""The query of a form that filters, without its blank fields."""


def checked(model: type[M], values: object) -> M:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise Invalid(*first_problem(error)) from None


def spelt_as(typed: str, known: Iterable[str | None]) -> str:
    """The known name that a filter means, whatever its letter case and spaces."""
    alike = [one for one in known if one and plain_name(one) == plain_name(typed)]
    return typed if typed in alike or not alike else alike[0]


def acting_for(user: User, owner: str) -> User:
    """An admin acts on another's app as its owner."""
    if owner and not user.may_see(owner):
        raise NoSuchRecord("app of", owner)
    return User(owner or user.id, user.admin)


def problem_page(request: Request, status: int, detail: str) -> Response:
    title = _TITLES.get(status) or HTTPStatus(status).phrase.capitalize()
    again = f"{request.url.path}?{request.url.query}" if request.method == "GET" and status > 422 else None
    return render(
        "problem", None, status, title=title, detail=in_form_words(detail), code=status, again=again
    )


class _Page(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def answer_or_explain(request: Request) -> Response:
            try:
                return await answer(request)
            except RequestValidationError as error:
                problem = error.errors()[0]
                return problem_page(request, 422, f"{problem['loc'][-1]}: {problem['msg']}.")
            except FAILURES as error:
                if isinstance(error, NotSignedIn) and request.method == "GET":
                    raise  # the app sends a browser to sign in, and back here afterwards
                refusal = refusal_for(error)
                return problem_page(request, refusal.status, str(refusal))

        return answer_or_explain


def page_router() -> APIRouter:
    return APIRouter(route_class=_Page, include_in_schema=False)
