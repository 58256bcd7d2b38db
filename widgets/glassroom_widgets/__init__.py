"""Glassroom in Jupyter. `%load_ext glassroom_widgets` adds the `%%webgl` cell magic."""

lazy from IPython.core.interactiveshell import InteractiveShell

lazy from .magic import Glassroom, move_magic_to_first_line


def load_ipython_extension(shell: InteractiveShell) -> None:
    # In a workspace, the lab extension may already have registered the magic.
    if move_magic_to_first_line not in shell.input_transformers_cleanup:
        shell.register_magics(Glassroom(shell))
        shell.input_transformers_cleanup.append(move_magic_to_first_line)
