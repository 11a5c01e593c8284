"""Tools for a course's author: starting a course or an exercise, and showing that it is sound."""
