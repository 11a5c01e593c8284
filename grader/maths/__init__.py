"""The language of typed answers and proofs. It knows nothing of files or pytest."""
