"""GLSL types."""

import copy
from dataclasses import dataclass

import msgspec


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    precision: str | None = None
    row_major: bool = False


@dataclass(frozen=True, eq=False)
class Struct:
    """Compared by identity, since two declarations define two distinct types."""

    name: str
    fields: dict[str, Field]
    depth: int = 1  # Levels of nested structs, including this one.


class Type(msgspec.Struct, frozen=True):
    """`base` is float, int, uint, bool, void, struct or a sampler's name. A vector has one column."""

    base: str
    rows: int = 1
    columns: int = 1
    length: int | None = None
    struct: Struct | None = None

    @property
    def is_sampler(self) -> bool:
        return "sampler" in self.base

    @property
    def is_matrix(self) -> bool:
        return self.columns > 1

    @property
    def is_valid(self) -> bool:
        """Whether GLSL has this type. A built-in's result for invalid arguments may not be one."""
        return self.struct is not None or self.with_length(None) in _TYPE_NAMES

    @property
    def is_indexable(self) -> bool:
        return self.length is not None or self.rows > 1

    @property
    def component_count(self) -> int:
        return self.rows * self.columns

    def with_length(self, length: int | None) -> Type:
        """Return an array of `length` elements of this type, or the element type if `length` is None."""
        return copy.replace(self, length=length)

    def get_indexed_type(self) -> Type:
        if self.length is not None:
            return self.with_length(None)
        return Type(self.base, self.rows if self.is_matrix else 1)

    def __str__(self) -> str:
        name = self.struct.name if self.struct else _TYPE_NAMES[self.with_length(None)]
        return name if self.length is None else f"{name}[{self.length}]"


SCALAR_PREFIXES = {"float": "", "int": "i", "uint": "u", "bool": "b"}
_VECTOR_SIZES = (2, 3, 4)
_SAMPLER_NAMES = [
    *(f"{prefix}sampler{shape}" for prefix in ("", "i", "u") for shape in ("2D", "3D", "Cube", "2DArray")),
    *(f"sampler{shape}Shadow" for shape in ("2D", "Cube", "2DArray")),
]

TYPES_300 = {
    **{name: Type(name) for name in ("void", *SCALAR_PREFIXES, *_SAMPLER_NAMES)},
    **{f"{prefix}vec{n}": Type(base, n) for base, prefix in SCALAR_PREFIXES.items() for n in _VECTOR_SIZES},
    **{
        f"mat{columns}x{rows}": Type("float", rows, columns)
        for columns in _VECTOR_SIZES
        for rows in _VECTOR_SIZES
    },
    **{f"mat{n}": Type("float", n, n) for n in _VECTOR_SIZES},
}
TYPES_100 = {
    name: type_
    for name, type_ in TYPES_300.items()
    if name in ("sampler2D", "samplerCube") or not (type_.is_sampler or type_.base == "uint" or "x" in name)
}
_TYPE_NAMES = {type_: name for name, type_ in TYPES_300.items()}

VOID, FLOAT, INT, UINT, BOOL = (Type(base) for base in ("void", *SCALAR_PREFIXES))
