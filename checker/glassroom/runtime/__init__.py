"""The JavaScript that runs and records a program, and the bundles of its entry points."""

import json
import re
from functools import cache

from .bundler import RUNTIME_DIRECTORY, bundle_modules

__all__ = [
    "RUNTIME_DIRECTORY",
    "build_page_runtime",
    "build_sandbox_page",
    "build_sandbox_sources",
    "bundle_modules",
]

_ENTRY_DIRECTORY = RUNTIME_DIRECTORY / "entry"
_GLOBAL_NAME = re.compile(r"(?<=new )[A-Z]\w+|(?<=instanceof )\w+|\b[A-Z][a-z]\w+(?=[.(])|\borigin\b")


@cache
def build_page_runtime() -> str:
    """Return the source of a function that returns the exports of entry/page.js.

    The page's own top-level declarations can shadow globals such as `Map` and `origin`, so the function first
    binds the globals that it uses from `globalThis`.
    """
    code = bundle_modules(_ENTRY_DIRECTORY / "page.js")
    global_names = ", ".join(sorted(set(_GLOBAL_NAME.findall(code))))
    return f"() => {{ const {{{global_names}}} = globalThis; return {code}; }}"


def build_sandbox_sources() -> str:
    """Return the argument of `new SandboxRunner(...)`, as a JavaScript literal."""
    return json.dumps(
        {name: bundle_modules(_ENTRY_DIRECTORY / f"sandbox_{name}.js") for name in ("frame", "worker")}
    )


def build_sandbox_page() -> str:
    """Return the HTML of the page on which the headless host runs scripts."""
    code = f"{bundle_modules(_ENTRY_DIRECTORY / 'headless.js')}.serveJobs({build_sandbox_sources()})"
    return f"<!DOCTYPE html><body><script>{code.replace('</', '<\\/')}</script>"
