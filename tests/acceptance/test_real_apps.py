"""Walks of apps that others wrote. What is expected of them is model-labelled."""

import pytest

from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from tests.support.real_apps import real_app
from tests.support.walks import alarms, finding, routes

pytestmark = [pytest.mark.acceptance, pytest.mark.timeout(1500)]


def walked(client, name, path, seconds):
    with real_app(name) as url:
        return client.walk(
            WalkJob(app_url=url + path, app_name=name, config=WalkConfig(time_limit_s=seconds))
        )


def test_todomvc_is_explored_from_its_one_field_with_no_alarm(client):
    walk = walked(client, "todomvc", "/examples/react/", 120)

    assert routes(walk) >= {"/examples/react/#/active", "/examples/react/#/completed"}
    assert alarms(walk) == []


def test_datasettes_endless_addresses_give_a_few_routes_and_no_alarm(client):
    walk = walked(client, "datasette", "/", 180)

    assert routes(walk) >= {"/", "/library", "/library/books", "/library/books/{id}", "/library/authors/{id}"}
    assert alarms(walk) == []


def test_adminltes_pages_are_reached_and_its_known_defects_found(client):
    walk = walked(client, "adminlte", "/index.html", 600)

    assert len(routes(walk)) >= 61
    assert finding(walk, "simplemde.min.css")
    assert finding(walk, "/pages/layout/index3.html")
