"""Many boards at once: sharing them among workers, and keeping the results safe."""
