"""Read folders, zips and downloads as submissions. Nothing here runs them."""
