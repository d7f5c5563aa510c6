"""How an operator's annotations map to images, Prolog arguments and results."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from types import NoneType, UnionType
from typing import Annotated, Any, Self, TypeAlias, TypeVar, Union, get_args, get_origin, get_type_hints

from msgspec import Meta

from pip_shell.operators.host import Host
from pip_shell.operators.image import AnyKind, Image, Kind, Scale

T = TypeVar("T")


class InSlot:
    """Marks a value that Prolog names by its workspace slot."""


Stored: TypeAlias = Annotated[T, InSlot]
Level = Annotated[int, Meta(ge=0, le=255)]
Count = Annotated[int, Meta(ge=0)]
Rank = Annotated[int, Meta(ge=1)]
Positive = Annotated[float, Meta(gt=0)]
Share = Annotated[float, Meta(ge=0, le=1)]

ImageForm: TypeAlias = Kind | type[AnyKind] | type[Image]


class Role(Enum):
    IMAGE = auto()
    SCALE = auto()
    HOST = auto()
    SLOT = auto()
    VALUE = auto()


@dataclass(frozen=True, slots=True)
class Port:
    """One parameter, or one part of the result."""

    name: str
    role: Role
    annotation: Any
    form: ImageForm | None
    default: Any = inspect.Parameter.empty

    @property
    def is_argument(self) -> bool:
        return self.role in (Role.SLOT, Role.VALUE)

    @property
    def is_optional(self) -> bool:
        return self.default is not inspect.Parameter.empty

    @property
    def label(self) -> str:
        return self.name.title().replace("_", "")


@dataclass(frozen=True, slots=True)
class Signature:
    """An operator's parameters and results.

    Parameters: the first image (`Grey`, `Binary`, ..., `Pixels` or `Image`) is the current one and
    the second the alternate. `Scale` is the current image's; as `Scale | None` it need not be set.
    `Stored[T]` is an argument that names a slot. Anything else is an argument, checked against its
    annotation; those with defaults may be left out, from the right.

    Results: an image becomes the current one. `Stored[T]` goes to the slot that an argument names.
    Anything else is unified with an argument after the inputs; a `NamedTuple` gives a result a
    field. Returning `None` where the annotation is `T | None` makes the goal fail.
    """

    parameters: tuple[Port, ...]
    results: tuple[Port, ...]
    unpacks: bool
    inputs: tuple[Port, ...]
    outputs: tuple[Port, ...]
    arities: range

    @classmethod
    def of(cls, function: Callable[..., Any]) -> Self:
        declared = inspect.signature(function, eval_str=True)
        parameters = tuple(_port(p.name, p.annotation, p.default) for p in declared.parameters.values())
        returned = _without_none(declared.return_annotation)
        unpacks = hasattr(returned, "_fields")
        if unpacks:
            results = tuple(_port(*field) for field in get_type_hints(returned, include_extras=True).items())
        else:
            results = () if returned is None else (_port("result", returned),)
        inputs = tuple(port for port in parameters if port.is_argument)
        outputs = tuple(port for port in results if port.is_argument)
        most = len(inputs) + len(outputs)
        least = most - sum(port.is_optional for port in inputs)
        return cls(parameters, results, unpacks, inputs, outputs, range(least, most + 1))

    @property
    def argument_labels(self) -> list[str]:
        inputs = [f"+{p.label}{_default_label(p)}" for p in self.inputs]
        return inputs + [f"+{p.label}Slot" if p.role is Role.SLOT else f"-{p.label}" for p in self.outputs]


def _default_label(port: Port) -> str:
    if not port.is_optional:
        return ""
    if port.default is None:
        return "?"
    return f"={str(port.default).lower() if isinstance(port.default, bool) else port.default}"


def _port(name: str, annotation: Any, default: Any = inspect.Parameter.empty) -> Port:
    if annotation is inspect.Parameter.empty:
        raise TypeError(f"{name} needs a type annotation")
    plain = _without_none(annotation)
    base, *marks = get_args(plain) if get_origin(plain) is Annotated else (plain,)
    forms = (mark for mark in marks if isinstance(mark, Kind) or mark is AnyKind)
    form = Image if base is Image else next(forms, None)
    if InSlot in marks:
        return Port(name, Role.SLOT, base, form, default)
    if form is not None:
        role = Role.IMAGE
    elif base is Scale:
        role = Role.SCALE
    elif isinstance(base, type) and issubclass(base, Host):
        role = Role.HOST
    else:
        role = Role.VALUE
    return Port(name, role, annotation, form, default)


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        members = [member for member in get_args(annotation) if member is not NoneType]
        if len(members) == 1:
            return members[0]
    return annotation
