"""The student's side: writing a handout, and checking and packing a workspace."""
