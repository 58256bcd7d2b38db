"""The `glassroom` command."""
