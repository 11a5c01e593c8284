"""Compile theorems, and check whole proofs of them. Start at `checker.py`."""
