"""List the names that a msgspec type writes to JSON."""

from msgspec import inspect


def list_wire_names(annotation, root):
    """Return the JSON path of each tag, field and literal value, such as `chunk.notes<kind=end>.status`."""
    return set(_iter_paths(inspect.type_info(annotation), root))


def _iter_paths(info, path):
    match info:
        case inspect.StructType():
            path += f"<{info.tag_field}={info.tag}>" if info.tag else ""
            yield path
            for index, field in enumerate(info.fields):
                field_path = f"{path}.{index if info.array_like else field.encode_name}"
                yield field_path
                yield from _iter_paths(field.type, field_path)
        case inspect.UnionType():
            for member in info.types:
                yield from _iter_paths(member, path)
        case inspect.CollectionType():
            yield from _iter_paths(info.item_type, path)
        case inspect.DictType():
            yield from _iter_paths(info.value_type, f"{path}.*")
        case inspect.LiteralType():
            yield from (f"{path}={value}" for value in info.values)
