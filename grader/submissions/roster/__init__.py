"""Who is in the class, and whose work a submission is."""
