"""A garden walk without what differs from run to run.

python -m tests.garden.recording OUT/walk.json > tests/garden/COMMIT/walk.txt
"""

import re
import sys
from pathlib import Path

from appwalker.records.walk import Walk

_VARYING = re.compile(r"http://127\.0\.0\.1:\d+|\d{4}-\d\d-\d\d")


def lines_of(walk):
    rows = [
        *(("state", s.state_id, s.screen_id, s.route_template, s.depth) for s in walk.states),
        *(
            ("transition", t.from_state_id, t.to_state_id, t.action_type, t.target_label, t.outcome)
            for t in walk.transitions
        ),
        *(
            ("finding", f.cause_key, f.dedup_key, f.check, f.category, f.severity, f.route_template, *f.steps)
            for f in walk.findings
        ),
    ]
    return sorted(_VARYING.sub("…", " | ".join(map(str, row))) for row in rows)


if __name__ == "__main__":
    print(*lines_of(Walk.model_validate_json(Path(sys.argv[1]).read_bytes())), sep="\n")
