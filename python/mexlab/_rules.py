"""A user's own game, from a function that lists options."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from . import _native
from ._errors import InputError
from ._game import _unparsed
from ._request import Request
from ._results import Listing, Verdict

Options = Callable[[Any], Iterable[Any]]


class Sum:
    """An option that falls into independent parts, such as `Sum(3, 4)` for a heap that is split in two."""

    __module__ = "mexlab"

    def __init__(self, *parts: Hashable) -> None:
        self.parts = parts


@dataclass(frozen=True)
class Rules:
    """A game of your own, for `play` and `values`.

    `options(position)` lists the positions that one move reaches; any hashable object is a position,
    and every play must end. With `right`, the game is partizan and `options` are Left's. For an impartial
    game the function itself will do in place of `Rules(function)`.
    """

    __module__ = "mexlab"

    options: Options
    right: Options | None = None


class _Numbered:
    """The rules on positions that are numbered as they appear."""

    def __init__(self, rules: Rules, offset: int = 0) -> None:
        self.rules = rules
        self.name = getattr(rules.options, "__name__", "rules")
        self.is_partizan = rules.right is not None
        self.offset = offset
        self.positions: list[Any] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, position: Hashable) -> int:
        number = self.numbers.setdefault(position, len(self.positions))
        if number == len(self.positions):
            self.positions.append(position)
        return number

    def __call__(self, number: int, left: bool) -> Iterator[list[int]]:
        """Yields one option at a time, so that the limits hold even if there is no last one."""
        options = self.rules.options if left or self.rules.right is None else self.rules.right
        for option in options(self.positions[number]):
            yield [self.number(part) for part in (option.parts if isinstance(option, Sum) else (option,))]

    def of_heap(self, heap: int) -> int:
        return self.number(self.offset + heap)


def play(rules: Rules, parts: list[Any], request: Request) -> Verdict:
    game = _Numbered(rules)
    facts = _native.own_play(game, [game.number(part) for part in parts], request).facts
    for key in ("moves", "left_moves", "right_moves"):
        if facts.get(key):
            facts[key] = [[game.positions[part] for part in reached] for reached in facts[key]]
    return Verdict({**facts, "position": parts})


def values(rules: Rules, given: dict[str, Any], request: Request) -> Listing:
    if given.get("to") is None:
        raise InputError("`to` is missing")
    first, last = operator.index(given.get("from_") or 0), operator.index(given["to"])
    if not 0 <= last - first < 1 << 26:
        raise InputError("the range is reversed, or past the limit of 2^26 positions")
    # The native half counts heaps from 0 to 2^64, so any other range is moved to 0 and back.
    offset = 0 if first >= 0 and last < 1 << 64 else first
    flags = [flag for flag in request.flags if flag[0] not in ("from", "to")]
    if offset and any(name not in ("misere", "outcomes") for name, _ in flags):
        raise InputError("positions, summaries and plots need heaps between 0 and 2^64")
    flags += [("from", str(first - offset)), ("to", str(last - offset))]
    answer, terms = _native.own_values(_Numbered(rules, offset), replace(request, flags=flags))
    listing = Listing({**answer.facts, "from": first, "to": last} if offset else answer)
    if given.get("positions") is not None:
        listing._hold("positions", "int64" if last < 1 << 63 else "object", terms, [len(terms)])
    elif given.get("summary"):
        pass
    elif given.get("outcomes") or given.get("misere"):
        listing._hold("values", "U1", terms, [len(terms)])
    elif rules.right:
        listing._hold("values", "object", [_unparsed(text) for text in terms], [len(terms)])
    else:
        listing._hold("values", "int64", terms, [len(terms)])
    return listing
