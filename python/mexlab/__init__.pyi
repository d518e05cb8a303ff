# Written by python/write_stubs.py.
import os
from typing import Any, Literal

from . import arena as arena
from . import chance as chance
from . import results as results
from ._errors import BudgetError as BudgetError
from ._errors import Error as Error
from ._errors import FileError as FileError
from ._errors import InputError as InputError
from ._game import Game as Game
from ._request import Observer
from ._results import Figure as Figure
from ._results import Listing as Listing
from ._results import Report as Report
from ._results import Solution as Solution
from ._results import Survey as Survey
from ._results import Verdict as Verdict
from ._rules import Rules as Rules
from ._rules import Sum as Sum
from .results import (
    Catalogue,
    Count,
    Dag,
    DeadEnd,
    Evaluation,
    Expansion,
    Quantum,
    Quotient,
    Theorem,
    Verification,
)

__version__: str

def solve(
    ruleset: Any,
    *,
    plot: bool | str | os.PathLike[str] | None = None,
    format: Literal["text", "latex"] | None = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    outcomes: bool = False,
    misere: bool = False,
    start: Any = None,
    method: Literal[
        "auto",
        "bit-parallel",
        "blocks",
        "closed-form",
        "convergence",
        "convolution",
        "masks",
        "mex1",
        "mex2",
        "mex3",
        "runs",
        "search",
        "sieve",
        "sweep",
        "table",
    ]
    | None = None,
    nth: Any = None,
    certificate: Any = None,
    checkpoint: Any = None,
    to: Any = None,
    values: bool = False,
    row: Any = None,
    column: Any = None,
    scheme: Any = None,
    segments: bool = False,
    radius: Any = None,
    max_move: Any = None,
    heaps: Any = None,
    samples: Any = None,
    seed: Any = None,
    extensions: bool = False,
    games: bool = False,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Solution:
    r"""What holds for a whole game: its period, with proof.

    ruleset: A set of moves such as 2,5,7, or a game from `mexlab games`
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    format: text (the default), or latex for a table
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    outcomes: Only who wins, with no nim-values
    misere: Misère play: who cannot move wins
    start: The outcomes of the heaps below 0, with 1 for N and 0 for P
    method: Use this algorithm; `mexlab games NAME` lists a game's methods
    nth: Also give P-position number N, from 0
    certificate: Write the period to FILE, for `mexlab verify`
    checkpoint: Save the search in FILE as it goes, and resume from it
    to: The last heap or index to look at
    values: Find the structure of a partizan game's values, not of its outcomes
    row: The period of the outcomes (0,Y), (1,Y), ...
    column: The period of the outcomes (X,0), (X,1), ...
    scheme: Compare a colouring scheme, @FILE or `known` with the P-positions
    segments: Look for wedges with a pattern of their own
    radius: Look for segments along x + y = R [default: 60000]
    max_move: List the extra moves with parts up to N [default: 1000]
    heaps: The number of heaps
    samples: Estimate from N random graphs [default: 1000]
    seed: The seed of the samples [default: 0]
    extensions: Only count the linear extensions of the Boolean lattice
    games: Count the complete games even where n is past 150
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def values(
    ruleset: Any,
    *,
    from_: Any = None,
    to: Any = None,
    count: Any = None,
    outcomes: bool = False,
    genus: bool = False,
    positions: Any = None,
    summary: bool = False,
    modulus: Any = None,
    base: Any = None,
    format: Literal["text", "csv", "json", "bfile", "oeis", "latex"] | None = None,
    compact: bool = False,
    offset: Any = None,
    compare: Any = None,
    plot: bool | str | os.PathLike[str] | None = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    misere: bool = False,
    start: Any = None,
    method: Literal[
        "auto",
        "bit-parallel",
        "blocks",
        "closed-form",
        "convergence",
        "convolution",
        "masks",
        "mex1",
        "mex2",
        "mex3",
        "runs",
        "search",
        "sieve",
        "sweep",
        "table",
    ]
    | None = None,
    pairs: bool = False,
    heaps: Any = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Listing:
    r"""List nim-values or outcomes, or summarise them.

    ruleset: A set of moves such as 2,5,7, or a game from `mexlab games`
    from_: The first heap or index
    to: The last heap or index
    count: List N terms, or the first N matches of --positions
    outcomes: Only who wins, with no nim-values
    genus: Conway's genus, in any impartial game
    positions: List only the positions with this value or outcome, such as 0 or P
    summary: Counts and extremes in place of the terms
    modulus: With --summary, count P-positions by residue
    base: With --summary, count the digits of P-positions
    format: text (the default), csv, json, latex, bfile, or oeis for a data line
    compact: With --format latex, set the terms side by side
    offset: The index of the first term, in a b-file or for --compare
    compare: Check the terms against a b-file or a data line, and exit 1 if they differ
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    misere: Misère play: who cannot move wins
    start: The outcomes of the heaps below 0, with 1 for N and 0 for P
    method: Use this algorithm; `mexlab games NAME` lists a game's methods
    pairs: List the P-positions of a game on two heaps, by index
    heaps: The number of heaps
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def play(
    ruleset: Any,
    *position: Any,
    outcomes: bool = False,
    genus: bool = False,
    explain: bool = False,
    misere: bool = False,
    start: Any = None,
    method: Literal[
        "auto",
        "bit-parallel",
        "blocks",
        "closed-form",
        "convergence",
        "convolution",
        "masks",
        "mex1",
        "mex2",
        "mex3",
        "runs",
        "search",
        "sieve",
        "sweep",
        "table",
    ]
    | None = None,
    trace: bool = False,
    invariants: Any = None,
    entailed: Any = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Verdict:
    r"""The winner of a position, and all winning moves.

    ruleset: A set of moves such as 2,5,7, or a game from `mexlab games`
    position: The heaps; several heaps of a one-heap game are a sum
    outcomes: Only who wins, with no nim-values
    genus: Conway's genus, in any impartial game
    explain: Show the options, the mex and the XOR, and why a move wins
    misere: Misère play: who cannot move wins
    start: The outcomes of the heaps below 0, with 1 for N and 0 for P
    method: Use this algorithm; `mexlab games NAME` lists a game's methods
    trace: Show the Invariance Reduction Process step by step
    invariants: With --trace, also use the invariant vectors seen with stacks up to H
    entailed: The mover must move in this heap or node of the position
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def count(
    ruleset: Any,
    *,
    heaps: Any = None,
    from_: Any = None,
    to: Any = None,
    unordered: bool = False,
    misere: bool = False,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Count:
    r"""Count the P- and N-positions among all sums of K heaps.

    ruleset: A set of moves such as 2,5,7, or a game from `mexlab games`
    heaps: The number of heaps, or positions, in each sum
    from_: The first heap or index
    to: The last heap or index
    unordered: Count sums that differ only in their order as one
    misere: Misère play: who cannot move wins
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def eval(
    *expression: Any,
    format: Literal["text", "slashes", "latex"] | None = None,
    misere: bool = False,
    plot: bool | str | os.PathLike[str] | None = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
    games: dict[str, Any] | None = None,
) -> Evaluation:
    r"""Calculate with game values and heaps; with no expression, a prompt.

    expression: A sum or comparison such as '{1|0} + sub(1,2:1,3)[9]', or @FILE
    format: Write values as text (the default), with slashes, or as latex in a table
    misere: Misère play: who cannot move wins
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    games: Games of your own on one heap, by the names to call them
    """

def survey(
    template: Any,
    *,
    max: Any = None,
    range: Any = None,
    outcomes: bool = False,
    misere: bool = False,
    start: Literal["all"] | None = None,
    where: Any = None,
    check: Any = None,
    top: Any = None,
    by: Any = None,
    max_steps: Any = None,
    out: Any = None,
    shard: Any = None,
    totals: bool = False,
    format: Literal["text", "csv", "latex", "bfile", "oeis"] | None = None,
    column: Any = None,
    offset: Any = None,
    compare: Any = None,
    plot: bool | str | os.PathLike[str] | None = None,
    color: Any = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
    client: Any = None,
) -> Survey:
    r"""Solve a whole family of rulesets: records, conjectures and maps.

    template: A ruleset with variables, such as a,b,c or 1..k:c,d; subsets; octal(0.???); or @FILE with
        a ruleset to a line
    max: The largest move
    range: Narrow one variable
    outcomes: Only who wins, with no nim-values
    misere: Misère play: who cannot move wins
    start: Survey every starting pattern of one fixed set
    where: Keep only the rulesets for which this holds
    check: Count the rulesets for which this fails; ward, duality and ho are built in
    top: Show K records [default: 5]
    by: Rank the records by this [default: period]
    max_steps: Leave a ruleset undecided past N heaps [default: 1e9]
    out: Store a row for each ruleset as Parquet, and resume from it
    shard: Do share I of N, counted from 1
    totals: Also show the totals of the columns, and the records beside a check
    format: text for the summary (the default); csv or latex for the rows; bfile or oeis for one column
    column: What --format writes of each ruleset [default for the OEIS: period]
    offset: The index of the first term, in a b-file or for --compare
    compare: Check the terms against a b-file or a data line, and exit 1 if they differ
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    color: Plot this [default: class, or period]
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    client: A Dask client whose workers solve the parts; await an asynchronous one's
    """

def prove(
    family: Any,
    *,
    where: Any = None,
    near: Any = None,
    outcomes: bool = False,
    misere: bool = False,
    blocks: bool = False,
    format: Literal["text", "latex"] | None = None,
    certificate: Any = None,
    plot: bool | str | os.PathLike[str] | None = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Theorem:
    r"""Find and prove the least preperiod and period of every game in a family.

    family: Moves with variables, such as 2,7,n or a,b,c or sink(n,2n+1) or 1,n:2,4
    where: Only the members for which this linear condition holds
    near: Only the members round the one with these values of the variables
    outcomes: Only who wins, with no nim-values
    misere: Misère play: who cannot move wins
    blocks: Also write each sequence in blocks, with exponents in the variables
    format: text (the default), or latex for the statement and its table
    certificate: Write the theorem with its proofs to FILE, for `mexlab verify`
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def explore(
    ruleset: Any = None,
    *,
    port: Any = None,
    no_open: bool = False,
    request_time: Any = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Report:
    r"""See, zoom and play games in a browser.

    ruleset: The game to start with, or a family with two variables
    port: Listen on this port [default: any that is free]
    no_open: Only print the address, and open no browser
    request_time: Stop the work on any one answer after this long [default: 60s]
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def quotient(
    ruleset: Any,
    *,
    to: Any = None,
    misere: bool = False,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Quotient:
    r"""The misère quotient of an impartial game on one heap.

    ruleset: A game such as kayles, octal(0.123) or sink(2,5)
    to: Only the heaps up to N: a partial quotient
    misere: Changes nothing: a quotient is always of misère play
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def expand(
    set: Any,
    *,
    from_: Any = None,
    to: Any = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Expansion:
    r"""The moves that can be added with no nim-value changing.

    set: A finite set of moves, or fox
    from_: List the members from M on
    to: List the members up to N [default: two periods]
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def verify(
    file: Any,
    *,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Verification:
    r"""Check a certificate with plain code that shares nothing with the solver.

    file: A file written by --certificate of `solve` or `prove`, or - for standard input
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def quantum(
    game: Any,
    *,
    to: Any = None,
    players: Any = None,
    method: Literal["auto", "classical", "grover", "exact"] | None = None,
    seed: Any = None,
    row: Any = None,
    steps: Any = None,
    qasm: bool = False,
    plot: bool | str | os.PathLike[str] | None = None,
    title: Any = None,
    size: Any = None,
    log: Literal["x", "y", "xy", "color", "none"] | None = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Quantum:
    r"""Count classical and simulated quantum queries for a game.

    game: A set of moves, or a file with a matrix or with moves such as `3: 0, 2`
    to: The last heap; a matrix has its last row by default
    players: The number of players, who move in a cycle [default: 2]
    method: classical, grover or exact; by default all that apply, side by side
    seed: The seed of the samples [default: 0]
    row: Show one search of this row, with its chance of success
    steps: With --row, take this many Grover steps in place of the best number
    qasm: With --row, print the search as an OpenQASM 3 circuit
    plot: True for a `figure`, or a .pdf, .png or .svg file to save it in
    title: The picture's title, or '' for none
    size: column (the default for PDF), page, 8.4cm, 3.3x2.5in, or 1200x800 in pixels
    log: Make x, y, xy, color or none logarithmic
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def dag(
    *game: Any,
    sum: Literal["conway", "selective", "conjunctive"] | None = None,
    value: Literal["outcome", "nim-value", "misere", "remoteness", "birthday", "grundy"] | None = None,
    all: bool = False,
    out: Any = None,
    compare: bool = False,
    morphism: Any = None,
    bouton: bool = False,
    day: Any = None,
    copies: Any = None,
    tests: Any = None,
    genus: bool = False,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Dag:
    r"""Values, canonical forms and sums of any finite impartial game.

    game: RULESET[n], a form such as '{0,*2}', edges such as 'a->b b->c', or @FILE[NODE]
    sum: conway (the default), selective or conjunctive
    value: Only outcome, nim-value, misere, remoteness or birthday
    all: List every position of the game
    out: Write the smallest equivalent graph to FILE, in DOT
    compare: Whether the games have the same canonical form
    morphism: Check a map from the first game to the second: 'a->x b->y' or @FILE
    bouton: The Bouton classes of the games' positions, for --sum and --value
    day: With --bouton and no game, take all forms born by day D [default: 3]
    copies: With --bouton, also take sums of up to K copies of each game
    tests: With --bouton, test with the forms born by day D, not with the stock
    genus: Conway's genus, in any impartial game
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def deadend(
    end: Any = None,
    other: Any = None,
    *,
    day: Any = None,
    beside: Any = None,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> DeadEnd:
    r"""Compare, add and factorise Left dead ends in misère play.

    end: Such as 3, W4, '{0,2}' or 'W4 + 2'
    other: A second end: the two are compared, and then added
    day: The census of all ends born by day D, up to 5
    beside: The misère outcome beside this game, such as '{0|*}'
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """

def games(
    name: Any = None,
    *,
    time_limit: float | str | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    progress: bool | Observer | None = None,
) -> Catalogue:
    r"""The catalogue: rules, sources and examples.

    name: The game to describe
    time_limit: Stop after so many seconds, or '5m', '2h', 'none'
    memory_limit: Keep tables within so many bytes, or '4G'
    threads: Use so many threads; all cores by default
    progress: Show a bar, or call this with (unit, done, total)
    """
