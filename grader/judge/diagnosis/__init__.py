"""Name the known mistakes that a piece of work behaves like.

One slip shows in how the test cases fail: `behaviour.py` describes that, and `naming.py` compares it with each edit's.
An edit is run only on the cases that it can reach (`reach.py`).

Several slips in a function hide each other there, since a case ends at its first failure. So a function that failed is
also asked a few sample calls, and its results are compared with those of the reference under up to three edits at once:

    samples.py       the calls, taken from the reference's run, and how student code is asked them
    sketches.py      the results, as a few numbers each
    merging.py       several edits in one text
    trimming.py      that text without what a function doesn't need
    replaying.py     the edited references' results
    choosing.py      which calls tell the edits apart
    explaining.py    which edits explain a student's results, and which of them are certain
    combinations.py  the search, and what it keeps for the next student
    several.py       the way in: learns a function's samples when someone first fails it
"""
