"""A module a subcommand of `pipsh`, each with a function named `command`."""
