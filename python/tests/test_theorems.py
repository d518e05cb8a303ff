import pytest
import sympy

import mexlab


def test_cases_give_the_numbers_that_solve_does():
    theorem = mexlab.prove("2,7,n")
    assert theorem.status == "proved"
    for n in [*range(8, 60), 10**30]:
        solved = mexlab.solve([2, 7, n])
        assert theorem.case(n=n)(n=n) == (solved.preperiod, solved.period)
    with pytest.raises(mexlab.InputError, match="not in the case"):
        theorem.case(n=27)(n=28)


def test_a_case_becomes_sympy_expressions():
    n = sympy.Symbol("n")
    _, period = mexlab.prove("n,2n+1,3n+1").cases[0].to_sympy()
    assert sympy.expand(period) == 4 * n**2 + 3 * n
