"""Views of records: records go in, and the bytes of a file or the lines for a terminal come out.

Nothing here decides a mark or writes an output file. A view for students starts with `redact`.
"""
