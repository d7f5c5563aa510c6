"""The built wheel, installed in a new environment and run outside the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
FOLDERS = ("pip_shell", "operators", "knowledge", "rules")


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    copy = tmp_path_factory.mktemp("source")
    for name in FOLDERS:
        shutil.copytree(ROOT / name, copy / name)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", copy], check=True)
    return next((copy / "dist").glob("*.whl"))


@pytest.fixture(scope="module")
def installed(wheel, tmp_path_factory):
    """Runs its `pipsh`. Its libraries are borrowed from this environment, to spare downloading them."""
    home = tmp_path_factory.mktemp("installed")
    venv.create(home / "env", symlinks=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        home / "env/bin/python",
        "install",
        "--no-deps",
        wheel,
    ]
    subprocess.run(install, check=True)
    site = next((home / "env/lib").glob("*/site-packages"))
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def run(*arguments):
        done = subprocess.run([home / "env/bin/pipsh", *arguments], cwd=home, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert str(site) in run("run", "-g", "module_property(ip, file(File)), write(File)")
    return run


def test_the_wheel_holds_every_source_file_under_one_name(wheel):
    files = (path for name in FOLDERS for path in (ROOT / name).rglob("*") if path.is_file())
    sources = {path.relative_to(ROOT).as_posix() for path in files if path.suffix != ".pyc"}
    expected = {name if name.startswith("pip_shell/") else f"pip_shell/{name}" for name in sources}
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name} == expected


def test_it_makes_pictures_and_grades_them_with_the_shipped_rules_and_weights(installed):
    assert "synthetic" in installed("demo")
    output = installed("grade", "demo/boards", "--pixel-mm", "0.3", "--format", "jsonl")
    records = [json.loads(line) for line in output.splitlines()]
    assert {record["source"]["recipe"] for record in records} == {"hybrid"}
    assert len({record["grade"] for record in records}) >= 3


def test_a_started_folder_works_as_it_stands(installed):
    installed("init", "mill")
    assert "passed" in installed("test", "mill")
    table = installed("grade", "mill/boards.csv", "--rules", "mill/house.pl", "--camera", "mill/camera.toml")
    assert "(limit 15)" in table


def test_the_doctor_finds_it_well(installed):
    assert "ok      inspection" in installed("doctor")
