"""What a walk, or a command, asked of its model."""

from appwalker.records.base import Record


class ModelUsage(Record):
    model: str = ""
    calls: int = 0
    """Requests sent, retries included. The budget counts these."""
    answered: int = 0
    """Questions that got a valid reply from the server."""
    cached: int = 0
    """Questions that the cache answered. They are no calls."""
    failed: int = 0
    """Questions that were left without an answer, for another reason than the budget."""
    malformed: int = 0
    """Replies that did not fit what was asked."""
    tokens_in: int = 0
    tokens_out: int = 0
    estimated: bool = False
    """The server did not count the tokens of every call."""
    seconds: float = 0
    """Summed over the calls, of which several may run at once."""
    calls_by_purpose: dict[str, int] = {}
    max_calls: int | None = None
    max_tokens: int | None = None
    budget_spent: bool = False
    given_up: bool = False
    notes: list[str] = []
    """Sentences for the user, such as why the walk went on without the model."""

    @property
    def tokens(self) -> int:
        return self.tokens_in + self.tokens_out
