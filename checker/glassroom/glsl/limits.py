"""The limits of the front end. A shader that exceeds one is refused with a `GlslError`.

The depth limits are above the nesting that Chromium's compiler, ANGLE, accepts. Every pass can
process a shader that `parse_shader` accepts, so only `parse_shader` checks them.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

MAX_SOURCE_LENGTH = 2_000_000
MAX_EXPANDED_TOKENS = 2_000_000
# Levels of the syntax tree, including called functions. Each term of a sum and each `else if` is one level.
MAX_TREE_DEPTH = 16_384
MAX_LOOP_DEPTH = 256
MAX_STRUCT_DEPTH = 16

_MAX_FRAMES_PER_LEVEL = 8
_recursion_limit_lock = threading.RLock()


@contextmanager
def allow_deep_recursion() -> Iterator[None]:
    """Raise the interpreter's recursion limit so that a recursive pass can descend `MAX_TREE_DEPTH` levels.

    The pass must recurse by direct Python calls, which use no C stack: not through `map` or a generator.
    """
    with _recursion_limit_lock:
        previous_limit = sys.getrecursionlimit()
        sys.setrecursionlimit(previous_limit + MAX_TREE_DEPTH * _MAX_FRAMES_PER_LEVEL)
        try:
            yield
        finally:
            sys.setrecursionlimit(previous_limit)
