"""Why a question got no answer."""

from appwalker.errors import AppWalkerError


class ModelFailure(AppWalkerError):
    """Whoever asked goes on without the answer."""


class BudgetSpent(ModelFailure):
    """No calls or tokens are left."""


class CannotSee(ModelFailure):
    """The question needs its images, and the model takes none. Questions in text still work."""


class QuestionCancelled(ModelFailure):
    """The work was called off."""


class Unreachable(ModelFailure):
    """No connection could be made."""


class Dropped(ModelFailure):
    """The connection broke before the reply was whole."""


class TooSlow(ModelFailure):
    """The deadline passed."""


class Unusable(ModelFailure):
    """Asking again cannot help: the key, the model's name or the address is wrong."""


class Malformed(ModelFailure):
    """The reply does not fit. The message is the complaint, and quotes nothing of the reply."""
