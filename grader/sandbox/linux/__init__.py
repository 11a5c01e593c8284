"""Confinement by Landlock and seccomp."""
