"""What a change of rules, camera or weights would do to a run of boards."""
