"""Readers for the files that people write. Each takes text and gives data.

`kinds.py` lists the kinds of answer, and is where a new one is added.
"""
