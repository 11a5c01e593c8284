"""Theorems, and whole proofs of them."""
