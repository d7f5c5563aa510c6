"""From pictures to a board record: following the board through its frames, and feeding a recipe."""
