"""The student's side: handouts, checking and packing a workspace, and the course as other platforms run it."""
