"""Name the known mistake that a piece of work behaves like."""
