"""Where in the app's own code a bug is to be mended."""

from appwalker.records.base import Record


class SourcePlace(Record):
    file: str | None = None
    """As the source map, the framework or the server's trace names it. Else the path of the script."""
    line: int | None = None
    component: str | None = None
    """The component, or else the function."""

    @property
    def words(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place} ({self.component})" if place and self.component else place or self.component or ""
