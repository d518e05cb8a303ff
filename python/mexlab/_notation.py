"""Python objects written in mexlab's notation, exactly."""

import itertools
import json
import numbers
import operator
import os
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

from . import _native
from ._errors import InputError

# An endless iterable meets one of these, and not the end of memory.
MOST_MEMBERS = 20_000_000
MOST_CHARACTERS = 1 << 28
MOST_BITS = 333_000
MOST_DEPTH = 200


def is_collection(value: object) -> bool:
    if isinstance(value, str | bytes | numbers.Number) or getattr(value, "ndim", 1) == 0:
        return False
    return isinstance(value, Iterable)


def _integer(number: int) -> str:
    if number.bit_length() > MOST_BITS:
        raise InputError("this number is past the limit of 100,000 digits")
    return str(number) if number.bit_length() < 1024 else _native.decimal(f"{number:x}")


def _fraction(value: Any) -> str:
    # Sage's fractions have these two as methods.
    above, below = (part() if callable(part) else part for part in (value.numerator, value.denominator))
    return f"{text(above)}/{text(below)}" if below != 1 else text(above)


def text(value: Any, depth: int = 0) -> str:
    """One value. A collection is written with commas, and those inside it keep their brackets."""
    if isinstance(value, str):
        return value
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return json.dumps(value, default=_for_json)
    if is_collection(value):
        return _collection(value, depth)
    if hasattr(value, "__index__"):
        return _integer(operator.index(value))
    if hasattr(value, "denominator"):
        return _fraction(value)
    if isinstance(value, numbers.Real | Decimal) or hasattr(value, "_notation"):
        return str(value)
    raise TypeError(f"mexlab cannot read {type(value).__name__!r}: {value!r}")


def _for_json(value: Any) -> Any:
    if is_collection(value):
        return list(value)
    return operator.index(value) if hasattr(value, "__index__") else text(value)


def _collection(members: Iterable[Any], depth: int) -> str:
    if depth > MOST_DEPTH:
        raise InputError(f"nesting is past the limit of {MOST_DEPTH} levels")
    if isinstance(members, range) and members.step == 1 and members.stop - members.start > 1000:
        parts = [f"{text(members.start)}..{text(members.stop - 1)}"]
    else:
        parts, length = [], 0
        for member in members:
            parts.append(text(member, depth + 1))
            length += len(parts[-1])
            if len(parts) > MOST_MEMBERS or length > MOST_CHARACTERS:
                raise InputError(
                    "this iterable is endless or too long; write an infinite set as 'seq(k^2+1)'"
                )
    opener, closer = "()" if isinstance(members, tuple) else "[]"
    return f"{opener}{','.join(parts)}{closer}" if depth else ",".join(parts)


def ruleset(value: Any) -> str:
    """A ruleset: text, a file of moves, an iterable of moves, or Left's and Right's."""
    if isinstance(value, os.PathLike):
        return f"@{text(value)}"
    if isinstance(value, tuple | list) and len(value) == 2 and all(map(is_collection, value)):
        return f"{text(value[0])}:{text(value[1])}"
    return f"{{{text(value)}}}" if is_collection(value) else text(value)


def template(value: Any) -> str:
    """What a survey runs over: a template, a file of rulesets, or an iterable of rulesets."""
    if isinstance(value, os.PathLike):
        return f"@{text(value)}"
    if not is_collection(value):
        return text(value)
    members = list(itertools.islice(value, MOST_MEMBERS + 1))
    written = text(members)
    # A variable is one letter, perhaps with digits after it. The e of 1e6 is none.
    has_variable = re.search(r"(?<![A-Za-z_])(?!(?<=\d)e\d)[A-Za-z](?![A-Za-z_]|\s*=)", written)
    is_moves = all(not is_collection(member) and text(member).isdigit() for member in members)
    if is_moves or has_variable:
        return ruleset(members) if any(map(is_collection, members)) else written
    return f"rulesets({';'.join(map(ruleset, members))})"


def variable_range(name: str, values: Any) -> str:
    """One entry of a survey's `range`: a number, a `range`, or the two ends."""
    if isinstance(values, range) and values.step == 1:
        values = (values.start, values.stop - 1)
    if not is_collection(values):
        return f"{name}={text(values)}"
    if isinstance(values, tuple | list) and len(values) == 2:
        return f"{name}={text(values[0])}..{text(values[1])}"
    raise InputError(f"the range of {name} must be a number, range(low, high + 1) or (low, high)")
