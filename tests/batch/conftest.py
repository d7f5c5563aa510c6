import json
import random

import pytest

TYPES = ["sound_knot", "sound_knot", "encased_knot", "resin_pocket"]


@pytest.fixture(scope="session")
def stored(tmp_path_factory):
    """A file of 1,500 boards, of which the eighth is faulty."""
    rng = random.Random(1)

    def feature():
        size = rng.uniform(2, 30)
        place = {"along_mm": rng.uniform(0, 3000), "across_mm": rng.uniform(0, 146)}
        return {"type": rng.choice(TYPES), "length_mm": size, "width_mm": size} | place

    boards = [
        {"board": f"b{n}", "length_mm": 3000, "width_mm": 146, "features": [feature() for _ in range(n % 5)]}
        for n in range(1500)
    ]
    boards[7]["features"][0]["type"] = "gremlin"
    path = tmp_path_factory.mktemp("stored") / "boards.jsonl"
    path.write_text("".join(json.dumps(board) + "\n" for board in boards))
    return path


@pytest.fixture(scope="session")
def local_run(pipsh, stored):
    return pipsh("grade", stored, "--format", "jsonl", "--workers", 1)
