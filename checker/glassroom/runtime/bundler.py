"""Bundle JavaScript modules without Node. Workers, init scripts and widgets each load a single script."""

from functools import cache
from pathlib import Path

from .module_parser import BundleError, Import, parse_module

RUNTIME_DIRECTORY = Path(__file__).parent
_RUNTIME_PREFIX = "#runtime/"  # As in the `imports` of package.json.

_parse_module = cache(parse_module)


def _resolve_import(importer: Path, declaration: Import) -> Path:
    specifier = declaration.specifier
    if specifier.startswith(_RUNTIME_PREFIX):
        path = RUNTIME_DIRECTORY / specifier.removeprefix(_RUNTIME_PREFIX)
    elif specifier.startswith(("./", "../")):
        path = importer.parent / specifier
    else:
        reason = f"`{specifier}` does not start with `./`, `../` or `{_RUNTIME_PREFIX}`"
        raise BundleError(importer, declaration.line, reason)
    if not path.is_file():
        raise BundleError(importer, declaration.line, f"`{specifier}` does not exist")
    return path.resolve()


@cache
def bundle_modules(entry_path: Path) -> str:
    """Return a strict-mode expression that evaluates `entry_path` and its imports, and yields its exports.

    Raise `BundleError` for an unresolved import, an import cycle, or syntax that module_parser.py rejects.
    """
    variable_names: dict[Path, str] = {}  # Of the modules that have been emitted, in evaluation order.
    definitions: list[str] = []

    def add_module(path: Path, importers: tuple[Path, ...]) -> str:
        if path in variable_names:
            return variable_names[path]
        module, bindings = _parse_module(path), ""
        for declaration in module.imports:
            dependency = _resolve_import(path, declaration)
            if dependency in (*importers, path):
                raise BundleError(
                    path, declaration.line, f"importing `{declaration.specifier}` forms a cycle"
                )
            for name in declaration.names:
                if name not in _parse_module(dependency).exported_names:
                    reason = f"`{declaration.specifier}` does not export `{name}`"
                    raise BundleError(path, declaration.line, reason)
            variable_name = add_module(dependency, (*importers, path))
            bindings += f"const {{ {', '.join(declaration.names)} }} = {variable_name};\n"
        variable_names[path] = f"$module{len(variable_names)}"
        exports = ", ".join(module.exported_names)
        definitions.append(
            f"const {variable_names[path]} = (() => {{\n{bindings}{module.body}\nreturn {{{exports}}};\n}})();\n"
        )
        return variable_names[path]

    entry_variable_name = add_module(entry_path.resolve(), ())
    return f'(() => {{\n"use strict";\n{"".join(definitions)}return {entry_variable_name};\n}})()'
