"""The targets of `benchmarks/fuzz.py`, and the damage that they share."""
