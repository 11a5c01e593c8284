"""Records and statements as text for a terminal."""
