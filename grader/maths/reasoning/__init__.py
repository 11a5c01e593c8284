"""Decide whether one step of a proof follows. Start at `rules.py`, which lists what a step may do."""
