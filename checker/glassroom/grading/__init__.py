"""Grades notebooks, without nbgrader."""
