"""Rosters, submission archives and grade exports of learning management systems."""
