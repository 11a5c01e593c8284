"""Search for counterexamples. They explain a refusal and never decide a mark."""
