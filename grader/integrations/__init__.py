"""The course as other platforms run it: Gradescope, Classroom 50 and GitHub."""
