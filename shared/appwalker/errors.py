"""Failures that are shown to the user as one line."""


class AppWalkerError(Exception):
    """The job cannot be done. The message names the cause and holds no secret."""


class NotFound(AppWalkerError):
    """There is no such thing, or it is another owner's."""
