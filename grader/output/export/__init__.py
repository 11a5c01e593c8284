"""Write records as files for other programs: spreadsheets, learning platforms and CI."""
