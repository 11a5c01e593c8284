"""The learning platforms whose downloads and rosters are read, one file for each.

To add one, name it in `LmsName` (submission.py), subclass `Lms` (base.py) in a file here, and list it below.
The files that take marks back to a platform are listed in grader/output/export/gradebook.py.
"""

from grader.submissions.lms.base import Lms
from grader.submissions.lms.canvas import Canvas
from grader.submissions.lms.gradescope import Gradescope
from grader.submissions.lms.moodle import Moodle
from grader.submissions.lms.nbgrader import Nbgrader
from grader.submissions.submission import LmsName

# Tried in this order. Canvas is last, since its file names are the least distinctive.
PLATFORMS: dict[LmsName, Lms] = {lms.name: lms for lms in (Gradescope(), Nbgrader(), Moodle(), Canvas())}
