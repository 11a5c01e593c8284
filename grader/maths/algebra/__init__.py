"""The exact normal form that decides whether two terms are equal for every size and value."""
