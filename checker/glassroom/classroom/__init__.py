"""Runs a class on nbgrader, from roster to grade export."""
