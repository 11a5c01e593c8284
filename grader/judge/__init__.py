"""Run a course's pytest checks against student code in the sandbox, and turn what happened into marks.

Start at `engine.Judge`. `checks` is what an author's tests use, `runners` runs those tests, `refusals` finds the ones
that can't work across a process boundary, and `diagnosis` names known mistakes.
"""
