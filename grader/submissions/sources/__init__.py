"""Where students' files come from."""
