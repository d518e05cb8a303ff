"""The answer of `prove`, whose cases can be evaluated and turned into SymPy expressions."""

from __future__ import annotations

import importlib
from dataclasses import dataclass
from typing import Any

from ._errors import InputError
from ._results import Report


@dataclass(frozen=True)
class Case:
    """The least preperiod and period of the members for which `where` holds."""

    where: str
    preperiod: str
    period: str
    variables: tuple[str, ...]
    class_: str | None = None
    """Who wins the large heaps, in a partizan game."""

    def _value(self, text: str, values: dict[str, int]) -> int:
        if sorted(values) != sorted(self.variables):
            raise InputError(f"give a value for each of {', '.join(self.variables)}")
        # mexlab wrote the text, in Python's own notation but for powers and its one exact division.
        return int(eval(text.replace("^", "**").replace("/", "//"), {"__builtins__": {}}, dict(values)))

    def holds(self, **values: int) -> bool:
        """Whether a member of the family is in this case."""
        return bool(self._value(self.where, values))

    def __call__(self, **values: int) -> tuple[int, int]:
        """The preperiod and period of a member that is in this case."""
        if not self.holds(**values):
            raise InputError(f"that member is not in the case {self.where}")
        return self._value(self.preperiod, values), self._value(self.period, values)

    def to_sympy(self) -> tuple[Any, Any]:
        """The two formulas as SymPy expressions. SymPy must be installed."""
        sympy = importlib.import_module("sympy")
        symbols = {name: sympy.Symbol(name) for name in self.variables}
        return sympy.sympify(self.preperiod, locals=symbols), sympy.sympify(self.period, locals=symbols)


class Theorem(Report):
    """What is proved about a family. Its `cases` are objects, and `theorem["cases"]` is plain data."""

    blocks: list[str]
    certificate: str | None
    citation: str
    covered: int | float | None
    family: str
    misere: bool
    observed: list[dict[str, Any]]
    sequence: str
    variables: list[str]
    where: str

    @property
    def cases(self) -> list[Case]:
        """The proved cases. No two overlap."""
        variables = tuple(self.variables)
        return [
            Case(case["where"], case["preperiod"], case["period"], variables, case.get("class"))
            for case in self["cases"]
        ]

    def case(self, **values: int) -> Case | None:
        """The case that holds a member of the family, if one does."""
        return next((case for case in self.cases if case.holds(**values)), None)
