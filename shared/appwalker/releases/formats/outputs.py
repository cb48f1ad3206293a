"""The files that tell CI and a reviewer how a walk went."""

from appwalker.records.baseline import Baseline
from appwalker.records.diff import Diff
from appwalker.records.walk import Walk
from appwalker.releases.baselines import outline
from appwalker.releases.formats.junit import junit_of
from appwalker.releases.formats.markdown import markdown_of, summary_of
from appwalker.releases.formats.page import Reader, page_of
from appwalker.releases.formats.results import results_of
from appwalker.releases.formats.sarif import sarif_of
from appwalker.releases.formats.tree import tree_of
from appwalker.storage.stores import Store, is_key
from appwalker.storage.stores.documents import to_json
from appwalker.views.outcome import judged_by


def ci_files(new: Walk | Baseline, diff: Diff | None, fail_on: str | None = None) -> dict[str, bytes]:
    if not isinstance(new, Walk):
        return {"summary.md": summary_of(None, diff).encode()}
    new = judged_by(new, diff, fail_on)
    results = results_of(new, diff, fail_on)
    return {
        "summary.md": summary_of(new, diff).encode(),
        "junit.xml": junit_of(new, diff, results, fail_on),
        "findings.sarif": sarif_of(new, diff, results),
    }


def diff_files(diff: Diff, new: Walk | Baseline, read_base: Reader, read_new: Reader) -> dict[str, bytes]:
    tree = tree_of(diff, outline(new) if isinstance(new, Walk) else new)
    return {
        "diff.json": to_json(diff, indent=2),
        "diff.md": markdown_of(diff, tree).encode(),
        "diff.html": page_of(diff, tree, read_base, read_new).encode(errors="replace"),
    }


def stored_files(store: Store, walk_id: str | None) -> Reader:
    """A baseline file names no walk, and so has no screenshots."""

    def read(path: str) -> bytes | None:
        key = f"walks/{walk_id}/{path}"
        return store.get(key) if walk_id and is_key(key) else None

    return read
