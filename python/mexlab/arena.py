"""Games with a token on a graph: the commands `mexlab arena ...`."""

from ._commands import functions as _functions

globals().update(_functions("arena"))
