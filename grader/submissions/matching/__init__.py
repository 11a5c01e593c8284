"""Which of a student's files answer which exercise."""
