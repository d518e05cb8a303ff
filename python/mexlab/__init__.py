"""Solves subtraction games and their relatives, and says how each answer is known.

Every command is a function of the same name, and its flags are keywords:

>>> import mexlab
>>> mexlab.solve([2, 5, 7]).period
22
>>> mexlab.values("squares", to=4).values.tolist()
[0, 1, 0, 1, 2]
"""

from . import arena, chance, results
from ._commands import functions as _functions
from ._errors import BudgetError, Error, FileError, InputError
from ._game import Game
from ._native import VERSION as __version__
from ._results import Figure, Listing, Report, Solution, Survey, Verdict
from ._rules import Rules, Sum

_commands_by_name = _functions()
globals().update(_commands_by_name)

__all__ = [
    "BudgetError",
    "Error",
    "Figure",
    "FileError",
    "Game",
    "InputError",
    "Listing",
    "Report",
    "Rules",
    "Solution",
    "Sum",
    "Survey",
    "Verdict",
    "__version__",
    "arena",
    "chance",
    "results",
]
__all__ += _commands_by_name
