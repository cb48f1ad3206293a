"""Odd values for one form follow each other without a load, and lose no bug by that."""

import pytest

from tests.support.walks import alarms, finding, thrown

PAGE = """<h1>Beds</h1><button onclick="box.showModal()">New bed</button><ul id=beds></ul>
<dialog id=box aria-label="New bed"><form novalidate>
<label>Name <input id=called required></label><label>Owner <input id=owner required></label>
<label>Width <input id=width type=number required></label>
<p id=said role=alert></p><button>Create bed</button>
</form></dialog><script>
let sent = 0;
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  fetch("/tried");
  sent += 1;
  %s
  if (refuses) return said.textContent = "Width must be between 1 and 99.";
  beds.append(Object.assign(document.createElement("li"), {textContent: called.value.slice(0, 30)}));
  said.textContent = ""; event.target.reset(); box.close();
};
</script>"""
STRICT = "const refuses = !(width.value >= 1 && width.value <= 99) || /[^\\w ]/.test(owner.value);"
LAX = "const refuses = false;"


def beds(site, script):
    return site({"/": PAGE % script, "/tried": "ok"})


@pytest.mark.parametrize("script", [STRICT, LAX], ids=["typed over", "opened again"])
def test_most_values_need_no_load(site, walk, script):
    app = beds(site, script)
    walked = walk(app, fuzz="edge")

    assert alarms(walked) == []
    assert len(app.asked("/")) < len(app.asked("/tried")) * 0.7


def test_a_crash_on_one_value_is_proven_with_every_field_filled(site, walk):
    crash = 'if (owner.value.includes("\'") && width.value) throw Error("boom quote");'
    walked = walk(beds(site, crash + STRICT), fuzz="edge")

    steps = " ".join(finding(walked, "boom quote").steps)
    assert "Owner" in steps and "Width" in steps


def test_a_crash_that_only_earlier_values_cause_is_not_put_down_to_later_ones(site, walk):
    walked = walk(beds(site, 'if (sent > 1) throw Error("boom again");' + LAX), fuzz="edge")

    assert (thrown(walked), walked.coverage.dropped_candidates) == (set(), 0)
