"""Run test modules on one piece of work, directly or through pytest."""
