"""`new --from`: turn a finished project and its tests into exercises that share its package."""
