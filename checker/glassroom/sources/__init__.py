"""Map a JavaScript stack or a GLSL offset to a line of user code."""
