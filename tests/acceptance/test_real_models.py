"""Real models that are far too small to help. They prove the protocol, and that a bad guide costs nothing."""

import io

import pytest
from PIL import Image, ImageDraw, ImageFont
from pydantic import Field

from appwalker.model import CannotSee, Prompt, check_model, open_model
from appwalker.records.ai_state import AiState
from appwalker.records.base import Record
from appwalker.records.config import WalkConfig
from appwalker.records.job import WalkJob
from appwalker.settings import Settings
from appwalker_services.cli.embedded import embedded
from appwalker_services.garden.score import score
from appwalker_services.garden.server import serve
from tests.support.real_models import real_model
from tests.support.ten_states import ten_states
from tests.support.walks import routes

pytestmark = [pytest.mark.acceptance, pytest.mark.timeout(2700)]


class Reading(Record):
    word: str = Field(max_length=40)


def walked(home, url, model=None, **options):
    config = WalkConfig(mode="hybrid" if model else "mechanical", time_limit_s=1500, **options)
    with embedded(Settings(home=home, **model or {})) as client:
        return client.walk(WalkJob(app_url=url, app_name="app", config=config))


def word_in_a_picture(kind):
    picture, file = Image.new("RGB", (512, 320), "white"), io.BytesIO()
    ImageDraw.Draw(picture).text((120, 110), "TULIP", "black", ImageFont.load_default(80))
    picture.save(file, "JPEG")
    prompt = Prompt("read", "Read the word in the image.", "Which word is it?", [file.getvalue()])
    with real_model(kind) as served:
        assert check_model(Settings(**served)) is None
        return open_model(Settings(**served)).ask(Reading, prompt).word


def test_a_real_model_sees_the_image_that_is_sent():
    assert "TULIP" in word_in_a_picture("vision").upper()


def test_a_real_text_model_is_known_by_its_refusal():
    with pytest.raises(CannotSee):
        word_in_a_picture("text")


@pytest.mark.parametrize("kind", ["text", "vision"])
def test_a_hybrid_walk_of_ten_states_finds_all_that_the_mechanical_walk_finds(site, tmp_path, kind):
    url = site(ten_states()).url
    mechanical = walked(tmp_path / "mechanical", url, fuzz="valid")
    with real_model(kind) as model:
        # A walk does not wait for its model, and at full speed this one would end before the first answer.
        hybrid = walked(tmp_path / "hybrid", url, model, fuzz="valid", model_calls=4, workers=1, delay_s=2)
    usage = AiState.of(hybrid).usage

    assert (hybrid.status, hybrid.end_reason) == ("completed", "exhausted")
    assert usage.answered > 0 and not usage.given_up
    assert routes(hybrid) >= routes(mechanical)
    assert len(mechanical.findings) >= 3
    assert {one.dedup_key for one in hybrid.findings} >= {one.dedup_key for one in mechanical.findings}


def test_a_hybrid_walk_of_the_garden_finds_all_that_the_mechanical_walk_finds(tmp_path):
    with serve() as garden:
        mechanical = score(walked(tmp_path / "mechanical", garden.url), garden.harm())
    with real_model("text") as model, serve() as garden:
        walk = walked(tmp_path / "hybrid", garden.url, model, model_calls=30)
        hybrid = score(walk, garden.harm())

    assert (walk.status, walk.end_reason) == ("completed", "exhausted")
    assert AiState.of(walk).usage.answered > 0
    assert set(hybrid.found) >= set(mechanical.found) != set()
    assert ([one.message for one in hybrid.false if not one.by_model], hybrid.harm) == ([], {})
