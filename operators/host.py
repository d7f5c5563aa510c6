"""How an operator asks for more than images, without this package importing the shell."""


class Host:
    """Base of `Workspace` and `Session`: a parameter annotated with either is given the caller's."""
