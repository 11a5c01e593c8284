"""Counterexamples. They explain a refusal and never decide a mark."""
