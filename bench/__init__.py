"""Benchmarks against baselines. Run `python -m bench`; docs/speed.md has the method and the results."""
