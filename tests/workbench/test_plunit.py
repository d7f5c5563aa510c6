from pathlib import Path

import pytest

from pip_shell.grading.ruleset import RuleSet
from pip_shell.workbench.cases.plunit import PlunitFile

UNIT = """\
:- use_module(library(plunit)).
double(X, Y) :- Y is 2 * X.
:- begin_tests(holes).
test(pass_plain) :- hole_limit(12).
test(pass_true, true(X =:= 24)) :- hole_limit(L), double(L, X).
test(pass_all, all(X == [2, 1])) :- member(X, [2, 1]).
test(pass_set, set(X == [1, 2])) :- member(X, [2, 1, 2]).
test(pass_fail, fail) :- hole_limit(13).
test(pass_error, error(type_error(_, _))) :- double(a, _).
test(pass_throws, throws(up)) :- throw(up).
test(pass_forall, [forall(member(X, [1, 2])), true(Y > X)]) :- double(X, Y).
test(pass_setup, [setup(X = 3), nondet]) :- member(X, [3, 3]).
test(pass_assertion) :- assertion(hole_limit(_)).
test(fail_plain) :- hole_limit(13).
test(fail_true, X == 13) :- hole_limit(X).
test(fail_all, all(X == [1, 2])) :- member(X, [2, 1]).
test(fail_fail, fail) :- hole_limit(12).
test(fail_no_error, throws(up)) :- true.
test(fail_other_error, throws(up)) :- throw(down).
test(fail_error) :- double(a, _).
test(fail_forall, forall(member(X, [1, 2]))) :- X < 2.
test(fail_setup, setup(fail)) :- true.
test(fail_assertion) :- assertion(1 > 2).
test(skip_blocked, blocked(later)) :- fail.
:- end_tests(holes).
"""


def unit(test):
    return f":- begin_tests(u).\n{test}\n:- end_tests(u).\n"


@pytest.mark.parametrize("trusted", [False, True])
def test_the_sandbox_and_plunit_itself_agree(write, trusted):
    file = PlunitFile(write("house.plt", UNIT), trusted=trusted)
    assert len(file.lines) == UNIT.count("\ntest(")
    for name in file.lines:
        assert file.run(name).status[:4] == name.removeprefix("holes: ")[:4], name
    wrong = file.run("holes: fail_true")
    assert wrong.line == 15
    assert "13" in wrong.message
    assert "12" in wrong.message


@pytest.mark.parametrize(
    "text",
    [
        ":- shell('touch ran').",
        ":- initialization(shell('touch ran')).",
        "test(a) :- shell('touch ran').",
        "test(a, setup(shell('touch ran'))) :- true.",
        "test(a, true(shell('touch ran'))) :- true.",
        "test(a) :- assertion(shell('touch ran')).",
        "test(a) :- G = shell('touch ran'), G.",
        "test(a) :- throw(error(format(\"~@\", [shell('touch ran')]), _)).",
        'test(a) :- throw(outcome(passed, "", [])).',
        "test(a) :- sav('ran').",
        "test(a) :- halt.",
        "test(a) :- oops(.",
    ],
)
def test_a_plunit_file_may_do_only_what_a_rule_file_may(run, write, text):
    write("theirs.plt", unit(text))
    status, out, _ = run("test")
    assert status
    assert "theirs.plt:2" in out
    assert not Path("ran").exists()


def test_a_test_that_loops_is_stopped(write, monkeypatch):
    load = RuleSet.load
    monkeypatch.setattr(RuleSet, "load", lambda name: load(name, time_limit_s=0.05))
    file = PlunitFile(write("house.plt", unit("test(a, throws(_)) :- repeat, fail.")))
    assert "time limit" in file.run("u: a").message


def test_a_trusted_file_is_a_program(run, write):
    write("test_mine.pl", unit("test(a) :- open(ran, write, S), close(S)."))
    assert "--trust" in run("test").out
    assert run("test", "--trust") == (0, "1 passed\n", "")
    assert Path("ran").exists()
