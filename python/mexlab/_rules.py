"""A user's own game, from a function that lists options."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._errors import BudgetError, InputError
from ._game import _wrapped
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

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.positions: list[Any] = []
        self.numbers: dict[Hashable, int] = {}

    def number(self, position: Hashable) -> int:
        number = self.numbers.setdefault(position, len(self.positions))
        if number == len(self.positions):
            self.positions.append(position)
        return number

    def __call__(self, number: int, left: bool) -> list[list[int]]:
        options = self.rules.options if left or self.rules.right is None else self.rules.right
        sums = (each.parts if isinstance(each, Sum) else (each,) for each in options(self.positions[number]))
        return [list(parts) for parts in dict.fromkeys(tuple(map(self.number, parts)) for parts in sums)]

    def solve(
        self, sums: list[list[Any]], misere: bool, request: Request
    ) -> tuple[list[Any], dict[str, Any]]:
        """The nim-value, misère outcome or game value of each sum, and the winning moves of the last."""
        numbered = [[self.number(part) for part in parts] for parts in sums]

        def reached(moves: list[tuple[int, list[int]]]) -> list[list[Any]]:
            last = sums[-1]
            return [
                [*last[:at], *(self.positions[part] for part in left), *last[at + 1 :]] for at, left in moves
            ]

        if self.rules.right is None:
            terms, moves = (_native.misere_outcomes if misere else _native.nim_values)(
                self, numbered, request
            )
            return list(terms), {"moves": reached(moves)}
        if misere:
            raise InputError("misère play is for an impartial game of your own")
        values, left, right = _native.game_values(self, numbered, request)
        return [_wrapped(value) for value in values], {
            "left_moves": reached(left),
            "right_moves": reached(right),
        }


def _outcome(term: Any) -> str:
    if isinstance(term, int):
        return "N" if term else "P"
    return term if isinstance(term, str) else str(term.outcome)


def _check_flags(request: Request, allowed: set[str]) -> None:
    for name, _ in request.flags:
        if name not in allowed:
            raise InputError(f"{name} does not apply to a game of your own")


PROVED = {"status": "proved", "method": "search"}


def _stopped(cause: BudgetError) -> dict[str, Any]:
    return {"status": "unknown", "method": "search", "note": str(cause).splitlines()[0]}


def play(rules: Rules, parts: list[Any], misere: bool, request: Request) -> Verdict:
    _check_flags(request, {"misere", "outcomes"})
    try:
        [term], moves = _Numbered(rules).solve([parts], misere, request)
    except BudgetError as cause:
        return Verdict({"position": parts, "outcome": None, "value": None, "moves": None, **_stopped(cause)})
    return Verdict(
        {"position": parts, "outcome": _outcome(term), "value": None if misere else term, **moves, **PROVED}
    )


def values(rules: Rules, given: dict[str, Any], request: Request) -> Listing:
    _check_flags(request, {"from", "to", "misere", "outcomes"})
    if given.get("to") is None:
        raise InputError("`to` is missing")
    first, last = operator.index(given.get("from_") or 0), operator.index(given["to"])
    if not 0 <= last - first < 1 << 26:
        raise InputError("the range is reversed, or past the limit of 2^26 positions")
    try:
        sums = [[heap] for heap in range(first, last + 1)]
        terms, claim = _Numbered(rules).solve(sums, bool(given.get("misere")), request)[0], PROVED
    except BudgetError as cause:
        terms, claim = [], _stopped(cause)
    listing = Listing({"from": first, "to": last, **claim})
    if given.get("outcomes") or given.get("misere"):
        listing._hold("values", "U1", [_outcome(term) for term in terms], [len(terms)])
    else:
        listing._hold("values", "object" if rules.right else "int64", terms, [len(terms)])
    return listing
