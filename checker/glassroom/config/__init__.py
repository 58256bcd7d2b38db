"""The project configuration of `check`: settings, suppression comments and baselines."""
