"""The GLSL ES 1.00 and 3.00 front end: preprocessor, parser, scopes and types.

The browser's compiler decides whether a shader is valid; this front end has to analyze only valid ones. For
any input it returns a `Shader` or raises `GlslError`, so that an unanalyzed shader is never reported as
having no findings.
"""

from .analysis import Shader, parse_shader
from .tokens import GlslError

__all__ = ["GlslError", "Shader", "parse_shader"]
