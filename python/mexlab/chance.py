"""Games of chance: the commands `mexlab chance ...`."""

from ._commands import functions as _functions

globals().update(_functions("chance"))
