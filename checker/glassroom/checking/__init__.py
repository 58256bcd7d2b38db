"""The implementation of `check`."""
