"""A program written against the release 44d56f8, which uses all of its public Python interface.

It stands for the programs of users, so it is never edited to suit a change: if it stops passing, the change
breaks a promise. `release_44d56f8.json` lists the functions of that release with their parameters.
"""

import copy
import inspect
import json
import pickle
from datetime import timedelta
from fractions import Fraction
from operator import attrgetter
from pathlib import Path

import numpy as np
import pytest

import mexlab
from mexlab import Game, Rules, Sum

RELEASED = json.loads(Path(__file__).with_name("release_44d56f8.json").read_text("utf-8"))


@pytest.mark.parametrize("name", RELEASED)
def test_each_function_takes_what_it_took(name):
    signature = inspect.signature(attrgetter(name)(mexlab))
    operands, keywords = (RELEASED[name][part].split() for part in ("operands", "keywords"))
    assert list(signature.parameters)[: len(operands)] == [each.strip("*[]") for each in operands]
    signature.bind(*operands, **dict.fromkeys(keywords))
    signature.bind(*(each for each in operands if each[0] not in "*["))
    if any(each.startswith("*") for each in operands):
        signature.bind(*operands, "one", "more")
    else:
        signature.bind(**{each.strip("[]"): None for each in operands})


def test_the_exported_names():
    classes = (
        "BudgetError Error Figure FileError Game InputError Listing Report Rules Solution Sum Survey Verdict"
    )
    functions = [name for name in RELEASED if "." not in name]
    assert {*classes.split(), *functions, "arena", "chance", "__version__"} <= set(mexlab.__all__)
    assert all(hasattr(mexlab, name) for name in mexlab.__all__) and isinstance(mexlab.__version__, str)


def test_the_verbs():
    solution = mexlab.solve([2, 4, 7], time_limit=timedelta(minutes=1), memory_limit="1G", threads=1)
    assert isinstance(solution, mexlab.Solution) and isinstance(solution, mexlab.Report)
    assert (solution.ruleset, solution.preperiod, solution.period) == ("{2,4,7}", 8, 3)
    assert (solution.pattern, solution.status) == ("00112203(102)", "proved")
    assert mexlab.solve(([1, 2], [1, 3]), method="AUTO").class_ == "strong-left"

    verdict = mexlab.play([2, 3], 4, progress=False)
    assert isinstance(verdict, mexlab.Verdict)
    assert (verdict.outcome, verdict.value, verdict.moves) == ("N", 2, [[1]])
    partizan = mexlab.play("1,2:1,3", [3])
    assert (partizan.left_moves, partizan.right_moves) == ([[2]], [[0]])

    listing = mexlab.values("squares", from_=2, to=4, progress=lambda unit, done, total: None)
    assert isinstance(listing, mexlab.Listing) and listing.from_ == listing["from"] == 2
    assert (listing.values.dtype, listing.values.tolist()) == (np.int64, [0, 1, 2])
    assert mexlab.values("squares", to=7, positions="P").positions.tolist() == [0, 2, 5, 7]
    assert mexlab.values("wythoff", pairs=True, to=1).pairs.tolist() == [[0, 0], [1, 2]]


def test_a_report_is_a_record():
    report = mexlab.expand([2, 4, 7], to=10)
    assert report.members == report["members"] == report.to_dict()["members"] == [2, 4, 7, 10]
    assert "members" in report and "members" in dir(report) and "periodd" not in report
    assert (report.passed, report.document, report.figure) == (True, None, None)
    assert isinstance(report.method, str) and isinstance(report.note, str | None)
    assert "members" in repr(report) and "<table>" in report._repr_html_()
    assert pickle.loads(pickle.dumps(report)).members == copy.deepcopy(report).members == report.members
    with pytest.raises(KeyError):
        report["periodd"]
    # A key that only some answers have is absent from the others.
    assert not hasattr(mexlab.solve([1]), "class_") and not hasattr(mexlab.values([1], to=1), "positions")
    assert mexlab.Report({"status": "proved", "own": 1}).own == 1


def test_every_other_command(tmp_path):
    mexlab.solve([2, 5, 7], certificate=tmp_path / "proof.json")
    parity = "0 2 0 1; 1 1 1 0,1;"
    arena = {"successors": [[0], [1], [0, 3], [1, 2]], "targets": [0]}
    ranked = {"owners": [0], "successors": [[0]], "ranks": [3], "priorities": [0]}
    ring = {"players": 4, "p": [1, 0.16, 0.16, 0.7], "schedule": "B", "exact": True}
    answers = [
        (mexlab.verify(tmp_path / "proof.json"), "valid", True),
        (mexlab.eval("{3||2*|1*}"), "mean", Fraction(9, 4)),
        (mexlab.games("fox"), "name", "fox"),
        (mexlab.quantum([1], to=100, method="exact"), "queries", 624),
        (mexlab.dag("sub(1,3,4)[9]", "sub(1,3,4)[12]", sum="conway"), "birthday", 21),
        (mexlab.deadend("W4 + 2"), "divisor_count", 6),
        (mexlab.arena.parity(parity), "won_by_odd", 2),
        (mexlab.arena.verify(parity, "0 1; 1 1 1;"), "valid", True),
        (mexlab.arena.two_counters(7), "vertices", 182),
        (mexlab.arena.ranked(ranked, cost="sup"), "values", [3]),
        (mexlab.arena.bidding(arena), "richman", [0, 1, Fraction(1, 3), Fraction(2, 3)]),
        (mexlab.arena.equilibrium("[[(4,1),(2,3)],(1,5)]"), "status", "proved"),
        (mexlab.chance.parrondo(**ring), "exact", Fraction(2527, 31603)),
        (mexlab.chance.coin_race(target=6, alpha=1, beta=2), "best_bias", pytest.approx(0.55018653)),
        (mexlab.chance.counters(p="1/2,1/3,1/6", counters=4, throws="common"), "fastest", [[3, 1, 0]]),
        (mexlab.chance.minmax("Ab", rounds=10, p=0.7), "probability", pytest.approx(0.9571074)),
        (mexlab.chance.multiplication(base=3, wins=1, digits=2), "exact", Fraction(3, 5)),
    ]
    for report, key, value in answers:
        assert isinstance(report, mexlab.Report) and getattr(report, key) == value, key


def test_surveys():
    survey = mexlab.survey("a,b", max=10, check="period == a+b", where=["a > 0"], range={"a": (1, 10)})
    assert isinstance(survey, mexlab.Survey) and not survey.passed
    assert (survey.rulesets, survey.undecided, survey.counterexamples) == (45, 0, 7)
    rows = survey.to_pandas()
    assert (survey.period_max, survey.period_sum) == (rows.period.max(), rows.period.sum())
    assert survey.preperiod_sum == 0 and survey.top[0]["period"] == survey.records[-1]["period"] == 19


def test_figures(tmp_path):
    figure = mexlab.solve([2, 3], plot=True).figure
    assert isinstance(figure, mexlab.Figure)
    figure.save(path=tmp_path / "game.svg")
    assert (tmp_path / "game.svg").read_text("utf-8") == figure.to_svg()
    assert figure.to_png().startswith(b"\x89PNG") and figure._repr_png_().startswith(b"\x89PNG")


def test_game_values():
    up, hot = Game(value=[0], right=["*"]), Game("{3|1}")
    assert (str(up), repr(up), up.latex()) == ("^", "Game('^')", r"{\uparrow}")
    assert up._repr_latex_() == r"${\uparrow}$"
    assert (up.outcome, up.left, up.right) == ("L", [Game()], [Game("*")])
    assert (up.atomic_weight, up.reduced, up.birthday) == (1, 0, 2)
    assert (hot.temperature, hot.mean, hot.stops, hot.atomic_weight) == (1, 2, (3, 1), None)
    assert isinstance(hot.report, mexlab.Report) and isinstance(hot.thermograph(), mexlab.Figure)
    assert up > 0 and up >= 0 and up < 1 and up <= up and up != 0 and up.confused_with(other="*")
    assert hot + 1 == 1 + hot == Game("{4|2}") and hot - hot == 0 and 0 - up == -up == Game("v")
    assert hash(Game(Fraction(3, 4))) == hash(Fraction(3, 4)) and pickle.loads(pickle.dumps(up)) == Game(up)


def test_games_of_ones_own():
    def grundy(heap):
        return [Sum(part, heap - part) for part in range(1, (heap + 1) // 2)]

    assert Sum(1, 2).parts == (1, 2)
    assert mexlab.values(grundy, from_=3, to=6).values.tolist() == [1, 0, 2, 1]
    assert mexlab.values(grundy, to=3, outcomes=True).values.tolist() == ["P", "P", "P", "N"]
    assert mexlab.play(Rules(grundy), [5, 6]).moves == [[2, 3, 6], [5, 1, 5]]
    assert mexlab.play(grundy, 3, misere=True).outcome == "P"

    uneven = Rules(options=lambda n: [n - 1] * (n >= 1), right=lambda n: [n - 2] * (n >= 2))
    assert (uneven.options(1), uneven.right(1)) == ([0], [])
    verdict = mexlab.play(uneven, 2)
    assert (verdict.value, verdict.left_moves, verdict.right_moves) == (Game("{1|0}"), [[1]], [[0]])


def test_errors(tmp_path):
    assert issubclass(mexlab.InputError, ValueError) and issubclass(mexlab.FileError, OSError)
    assert all(issubclass(each, mexlab.Error) for each in (mexlab.InputError, mexlab.FileError))
    assert issubclass(mexlab.BudgetError, mexlab.Error)
    with pytest.raises(mexlab.InputError):
        mexlab.solve([0])
    with pytest.raises(mexlab.FileError):
        mexlab.solve(tmp_path / "missing.txt")
    assert mexlab.solve([5, 40, 151, 186, 191], outcomes=True, time_limit=0).status == "unknown"
