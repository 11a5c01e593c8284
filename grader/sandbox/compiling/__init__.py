"""A student's source as compiled top-level statements. Nothing here runs it."""
