import io
import sys

import pytest

from pip_shell import knowledge


def rewrite(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_saved_rule_is_in_force_at_the_next_query(ask, folder):
    ask("grade(wide, _).")
    rewrite(folder / "house.pl", "=< 20", "=< 25")
    assert ask("grade(wide, G).") == (
        "G = prime.\nReloaded house.pl.\n1 of 5 open boards changed grade:\n  wide: utility -> prime\n"
    )


def test_a_broken_rule_is_told_once_and_the_last_good_one_stays(ask, folder):
    ask("grade(wide, _).")
    rewrite(folder / "house.pl", "each(sound_knot, width =< 20)", "each(sound_not, width =< 25)")
    said = ask("grade(wide, G).")
    assert said.startswith("G = utility.\nError: ")
    assert all(part in said for part in ("house.pl:3", "sound_not", "last good version"))
    assert ask("grade(wide, G).") == "G = utility.\n"
    rewrite(folder / "house.pl", "sound_not", "sound_knot")
    assert ask("grade(wide, G).").startswith("G = prime.")


def test_a_file_that_the_rules_extend_is_followed_too(ask, folder):
    (folder / "child.pl").write_text("extends('house.pl').\n")
    assert "0 of 5" in ask("use_rules('child.pl').")
    rewrite(folder / "house.pl", "=< 2)", "=< 3)")
    assert "crowded: utility -> prime" in ask("true.")


@pytest.mark.parametrize("loading", ["[mine].", "consult('mine.pl')."])
def test_a_consulted_program_is_followed_and_survives_a_broken_edit(ask, folder, loading):
    program = folder / "mine.pl"
    program.write_text("limit_of(1).\n")
    ask(loading)
    program.write_text("limit_of(2).\n")
    assert ask("limit_of(X).").startswith("X = 2.")
    program.write_text("limit_of(3).\nbroken(.\n")
    said = ask("make, limit_of(X).")
    assert said.startswith("X = 2.")
    assert "mine.pl:2" in said


def test_a_knowledge_file_is_followed(shell, ask, monkeypatch):
    """The edit is made to what is read, as other tests use the real file meanwhile."""
    types = knowledge.FOLDER / "types.pl"
    ask("grade(holed, _).")
    real = types.read_text()

    def saved(text):
        with monkeypatch.context() as patch:
            read_bytes, read_text = type(types).read_bytes, type(types).read_text
            patch.setattr(type(types), "read_bytes", lambda f: text.encode() if f == types else read_bytes(f))
            patch.setattr(
                type(types), "read_text", lambda f, *a, **k: text if f == types else read_text(f, *a, **k)
            )
            return ask("grade(holed, G).")

    try:
        said = saved(real.replace("harmless(surface_mark).", "harmless(surface_mark).\nharmless(hole)."))
        assert "holed: reject -> prime" in said
        said = saved(real + "oops(.\n")
        assert said.startswith("G = prime.")
        assert f"types.pl:{real.count(chr(10)) + 1}" in said
    finally:
        assert "holed: prime -> reject" in saved(real)


def test_a_changed_recipe_inspects_the_open_pictures_again(ask, folder, plank):
    recipe = folder / "recipe.pl"
    recipe.write_text(
        "looks_for([sound_knot, hole]).\n"
        "measure_strip(Found) :- ip(threshold(0, 110)), mask_candidates(Found).\n"
        "finish_board(Board, Found, Findings) :- interpret(Board, Found, Findings).\n"
        "dismiss('a speck') if area < 200.\n"
        "type(sound_knot, 'anything else') if area >= 200.\n"
    )
    ask("open('plank.png', [pixel_mm(0.275, 0.686), detector('recipe.pl')]).")
    rewrite(recipe, "type(sound_knot", "type(hole")
    assert "plank: utility -> reject" in ask("true.")
    rewrite(recipe, "area >= 200", "aera >= 200")
    said = ask("open('plank.png', [pixel_mm(0.275, 0.686), detector('recipe.pl')]), grade(plank, G).")
    assert said.startswith("G = reject.")
    assert "recipe.pl:5" in said


@pytest.mark.parametrize(("topic", "line"), [("utility", 5), ("'P2'", 4), ("reject", 1)])
def test_edit_opens_the_editor_at_the_place_and_takes_up_what_it_saves(ask, folder, monkeypatch, topic, line):
    (folder / "my editor.py").write_text(
        "import sys, pathlib\n"
        "pathlib.Path('line').write_text(sys.argv[1])\n"
        "file = pathlib.Path(sys.argv[2])\n"
        "file.write_text(file.read_text().replace('=< 40', '=< 28'))\n"
    )
    monkeypatch.setenv("EDITOR", f"{sys.executable} -S 'my editor.py'")
    assert "17: utility -> reject" in ask(f"edit({topic}).")
    assert (folder / "line").read_text() == f"+{line}"


def test_edit_in_a_pipe_does_not_wait_for_an_editor_that_nobody_chose(ask, monkeypatch):
    monkeypatch.delenv("EDITOR", raising=False)
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    assert "house.pl at line 5 yourself" in ask("edit(utility).")


def test_copy_rules_never_replaces_a_file(ask, folder):
    assert "File exists" in ask("use_rules(as1489), copy_rules('house.pl').")
    assert (folder / "house.pl").read_text().startswith("grades([prime")


def test_the_limits_and_predicates_of_the_rule_file_can_be_queried(shell, folder):
    with (folder / "house.pl").open("a") as file:
        file.write("limit(utility, 'U3', each(hole, width =< Max)) :- hole_limit(Max).\nhole_limit(12).\n")
    assert shell.query("limit(Grade, 'U3', each(hole, width =< Max))") == [{"Grade": "utility", "Max": 12}]
    assert shell.query("in_rules(hole_limit(Max))") == [{"Max": 12}]
