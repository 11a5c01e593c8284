"""Checks that are a notebook's test cells. They run in the judge, and see the notebook as it stood at their cell.

api.py          what a test file uses: `notebook.cell` and `notebook.credit`
route.py        which cells and earlier tests must run before a test
session.py      runs them on a student's notebook in the sandbox
namespace.py    a test's globals, kept in step with the notebook's
snapshots.py    tells whether a value has changed, and whether it may be copied
type_checks.py  a test's `type` and `isinstance`
seeds.py        a test's random numbers, kept in step with the notebook's
folder.py       a test's working folder, kept in step with the notebook's
plain.py        runs it all in one process, under plain pytest
"""
