"""The exceptions."""


class Error(Exception):
    """Any failure that mexlab reports."""

    __module__ = "mexlab"


class InputError(Error, ValueError):
    """The input is malformed, breaks a rule of the game, or is past a limit."""

    __module__ = "mexlab"


class FileError(Error, OSError):
    """A file could not be read or written."""

    __module__ = "mexlab"


class BudgetError(Error):
    """Time or memory ran out where there is no partial answer to give, as in a sum of `Game` values."""

    __module__ = "mexlab"
