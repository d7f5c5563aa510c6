import os

import pytest


@pytest.mark.parametrize(
    ("goal", "status", "printed"),
    [("X = 1, write(X)", 0, "1"), ("fail", 1, ""), ("ip(nothing)", 2, ""), ("write(a), halt(7)", 7, "a")],
)
def test_only_what_the_goal_writes_is_printed(pipsh, goal, status, printed):
    done = pipsh("run", "-g", goal)
    assert (done.returncode, done.stdout) == (status, printed)
    assert "Traceback" not in done.stderr


def test_accents_work_in_the_c_locale(pipsh, tmp_path):
    program = tmp_path / "é's.pl"
    program.write_text("go :- 2•write('≥').\n", encoding="utf-8")
    done = pipsh("run", program, "-g", "go", env=os.environ | {"LC_ALL": "C"})
    assert (done.stdout, done.stderr) == ("≥≥", "")


def test_a_program_that_did_not_load_runs_nothing(pipsh, tmp_path):
    program = tmp_path / "broken.pl"
    program.write_text("go :- write(ran).\noops(\n")
    done = pipsh("run", program, "-g", "go")
    assert (done.returncode, done.stdout) == (2, "")
    assert "broken.pl:2" in done.stderr


def test_goals_run_in_turn_and_know_the_operators_of_ip(pipsh):
    goals = ["current_op(P, T, #), write(P-T)", "writeq(2•lnb)", "loa(board.png)", "write(never)"]
    done = pipsh("run", *(word for goal in goals for word in ("-g", goal)))
    assert (done.returncode, done.stdout) == (2, "900-fy2•lnb")
    assert "put that in quotes" in done.stderr


def test_a_picture_is_not_taken_for_a_program(pipsh):
    done = pipsh("run", "board.png", "-g", "true")
    assert (done.returncode, "loa(File)" in done.stderr) == (2, True)
