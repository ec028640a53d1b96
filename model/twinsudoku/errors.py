"""The failures that are the user's to mend."""


class InputError(ValueError):
    """Bad input or settings. The message is one line: where, and the cause."""


class OutOfTimeError(Exception):
    """A limit ended the work before there was an answer. It does not mean that none exists."""
