"""Turn an nbgrader course into one of ours. Its files are only read: neither its notebooks nor its config are run.

writing.py       puts it in a folder, and keeps whatever was edited there
course.py        the whole course, as files to write and notes on what was left behind
config.py        nbgrader_config.py
gradebook.py     gradebook.db: due dates, students, and the tests that `### AUTOTEST` made
notebook.py      one notebook as a stub, a reference, questions and test cells
regions.py       solutions, hidden tests and mark schemes within a cell
checks.py        test cells as pytest files
dependencies.py  the imports and helpers that those files take from the notebook's other cells
"""
