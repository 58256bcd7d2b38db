"""Errors, file and notebook I/O, text formatting and progress bars. Imports no other package."""
