from pathlib import Path
from appwalker.form_source.records import SourceAnalysis
def read_source(folder: Path, entry: Path | None = None, url: str = "") -> SourceAnalysis:
    raise NotImplementedError
