"""What a failed case tells the student beyond its verdict. None of it can move a mark.

explaining.py   puts together all that follows
evidence.py     the call, and the values that were compared
blame.py        which of the case's calls gave the wrong value
outline.py      where the source defines and sets each name
mentions.py     the student's names in a check's own text, for a case that made no call
places.py       the line to point at
overwriting.py  a later statement that replaced what the check used
patterns.py     what is true of wrong values, such as a constant factor
private_data.py what must be left out, since it could quote the student's own data
rerun.py        a script that makes a public case's calls again, with literals.py
"""
