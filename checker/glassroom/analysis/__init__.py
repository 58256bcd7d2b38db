"""Applies the rules to the runs of a program, and aggregates their violations into findings."""
