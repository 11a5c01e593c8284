"""Folders, zips and downloads as submissions. Nothing here runs them."""
