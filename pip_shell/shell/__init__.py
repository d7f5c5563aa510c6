"""The interactive shell: a Prolog top level that knows boards, rules and images."""
