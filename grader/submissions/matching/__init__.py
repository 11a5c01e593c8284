"""Decide which of a student's files answer which exercise.

`catalogue` indexes what the course expects, and `documents` reads the files as texts. `assigning` then runs the steps:
`candidates` finds what each text could answer, `choosing` picks among those for one exercise, `modules` and `rivalry`
build the work to grade, and `unmatched` holds what the remaining files put in doubt.

Written questions have steps of their own: `writings` reads the prose of every file, `placing` finds what each has for
an exercise, `written_answers` chooses among those, and `gallery` adds the pictures.

An exercise that is a package has its own steps too, from `packages`. `variables` matches code that has no functions.
For a notebook exercise, `given_notebooks` recognises the copies, and `cell_answers` takes the written answers.

The kinds of answer are listed in `grader/formats/kinds.py`.
"""
