"""Views of a record: a record goes in, and bytes come out."""
