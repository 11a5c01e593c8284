"""The language of typed answers and proofs. It knows nothing of files or pytest.

`reading` turns text into the `Term`s of terms.py. `answers` works out the value of one. `proof` walks through a proof,
asking `reasoning` whether each step follows, which asks `algebra` whether two terms are equal. `numeric` finds
counterexamples to refused steps. docs/architecture.md follows one line through these files.
"""
