"""What is wrong with a model's settings is named before anything starts."""

import json

import pytest

from appwalker.errors import AppWalkerError
from appwalker.model import check_model
from appwalker.settings import Settings
from appwalker_services.cli.commands import doctor
from tests.support.scripted_model import Status
from tests.support.servers import free_port
from tests.support.sites import Reply, as_json

WRONG_KEY = "sk-wrong-0123456789"


def check(server, **changes):
    return check_model(Settings(**server.settings | changes))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model": None}, "No model is set up"),
        ({"model_base_url": None}, "APPWALKER_MODEL_BASE_URL is not set"),
        ({"model_base_url": "localhost:11434"}, "not a URL"),
        ({"model_api_key": WRONG_KEY}, "refused the API key"),
        ({"model_api_key": None}, "wants an API key"),
        ({"model_api_key": f"{WRONG_KEY}\nX: y"}, "line break"),
        ({"model": "scriptd"}, "does not know the model 'scriptd'.* It has 'scripted'"),
    ],
)
def test_a_wrong_setting_is_named(scripted_model, changes, cause):
    with pytest.raises(AppWalkerError, match=cause) as error:
        check(scripted_model(), **changes)
    assert WRONG_KEY not in str(error.value)


def test_an_unreachable_server_is_named_without_the_secrets_in_its_url(scripted_model):
    port = free_port()
    with pytest.raises(AppWalkerError, match=f"127.0.0.1:{port}/v1 cannot be reached") as error:
        check(scripted_model(), model_base_url=f"http://ann:hunter2@127.0.0.1:{port}/v1?key=hunter2")
    assert "hunter2" not in str(error.value)


def test_a_missing_v1_is_pointed_out(scripted_model):
    server = scripted_model()
    with pytest.raises(AppWalkerError, match=f"The API is at {server.url}"):
        check(server, model_base_url=server.site.url)


def test_a_web_site_is_no_api(scripted_model, site):
    with pytest.raises(AppWalkerError, match="not an OpenAI-compatible API"):
        check(scripted_model(), model_base_url=site({"/*": "<h1>Shop</h1>"}).url + "/v1")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (
            as_json([{"error": {"message": "API key not valid. Please pass a valid API key."}}], 400),
            "API key",
        ),
        (
            as_json({"error": {"message": "You exceeded your quota", "code": "insufficient_quota"}}, 429),
            "credit",
        ),
        (as_json({"error": {"type": "not_found_error", "message": "model: scripted"}}, 404), "does not know"),
        (Status(400, "This API key is not scoped to a workspace"), "not scoped to a workspace"),
        (Status(400, "User location is not supported for the API use"), "location is not supported"),
    ],
)
def test_other_wordings_are_understood(scripted_model, answer, cause):
    with pytest.raises(AppWalkerError, match=cause):
        check(scripted_model(check=answer))


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_a_server_passes_with_no_list_of_models_and_whatever_it_says(scripted_model, ending):
    server = scripted_model(check="junk")
    del server.site.routes["/v1/models"]

    assert check(server, model_base_url=server.url + ending) is None


@pytest.mark.parametrize("answer", [Status(503), Status(429), Reply("{broken")])
def test_trouble_that_may_pass_is_only_a_warning(scripted_model, answer):
    assert check(scripted_model(check=answer)).startswith("The model's server")


def test_the_doctor_tries_the_model(scripted_model, monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(doctor, "_browser", lambda settings: "not started here")

    def verdict(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        doctor.command(json=True)
        [result] = [one for one in json.loads(capsys.readouterr().out)["checks"] if one["name"] == "Model"]
        return result["ok"], result["detail"].split()[0]

    assert verdict(APPWALKER_HOME=str(tmp_path)) == (True, "none,")
    assert verdict(**scripted_model().environment) == (True, "scripted")
    assert verdict(APPWALKER_MODEL_API_KEY=WRONG_KEY) == (False, "The")
