"""Readers for the files that people write. Each takes text and gives data."""
