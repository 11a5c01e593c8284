"""Runs a course's pytest checks against student code in the sandbox, and turns what happened into marks."""
