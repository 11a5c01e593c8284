"""The tables. Assignments and exercises are named by their ids, since the course itself lives in its own files."""

import uuid

from django.db import models
from django.utils import timezone


class Role(models.TextChoices):
    """What a person may do. Assistants mark; teachers also change people, dates and settings."""

    STUDENT = "student"
    ASSISTANT = "assistant"
    TEACHER = "teacher"


class Identity(models.Model):
    """The one row that says which site a database belongs to. Without it, the database holds no site."""

    site = models.TextField(primary_key=True)  # as in the data folder's `site.json`
    course_key = models.TextField()
    course_copy = models.TextField(default="")  # the one in force; see `copies.py`
    # One that a teacher has reloaded but not applied, or has undone. A restart doesn't take it from the disk.
    unapplied_copy = models.TextField(default="")


class Person(models.Model):
    """Someone who can sign in. Nobody is ever deleted, since their work and changes refer to them."""

    key = models.TextField(unique=True)  # the id in rosters and exports
    name = models.TextField()
    email = models.TextField(default="")
    role = models.TextField(choices=Role, default=Role.STUDENT)
    is_active = models.BooleanField(default=True)
    # The name from which personal inputs follow. It is fixed at the first sign-in, and empty before.
    signed_name = models.TextField(default="")
    # Set for the student as whom a member of staff tries the site. Such a student is in no list and no export.
    # An LMS's test student is such a student too, and refers to itself.
    preview_of = models.OneToOneField("self", models.PROTECT, null=True, related_name="preview")


class Token(models.Model):
    """A secret that stands for a person: in a sign-in link, or for the API. Only its hash is kept."""

    class Kind(models.TextChoices):
        LINK = "link"
        API = "api"
        LAUNCH = "launch"  # for the sessions that begin in an LMS; nobody is told its secret

    person = models.ForeignKey(Person, models.PROTECT, related_name="tokens")
    kind = models.TextField(choices=Kind)
    hash = models.TextField(unique=True)
    created = models.DateTimeField(default=timezone.now)
    revoked = models.DateTimeField(null=True)


class Draft(models.Model):
    """What is in a student's editor for one exercise."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="drafts")
    assignment = models.TextField()
    exercise = models.TextField()
    version = models.PositiveIntegerField(default=0)  # rises at each save, so that a second tab can't overwrite unseen
    # The open page that saved it last, and its count of edits: its saves may repeat or overtake each other.
    editor = models.TextField(default="")
    edits = models.PositiveIntegerField(default=0)
    saved = models.DateTimeField()
    is_collected = models.BooleanField(default=False)  # a deadline has passed since it was saved, and was acted on
    files = models.BinaryField()  # see `packing.py`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "assignment", "exercise"], name="one_draft")]


class KeptDraft(models.Model):
    """A draft that something else replaced: another tab's, an upload, or an earlier version."""

    person = models.ForeignKey(Person, models.PROTECT, related_name="kept_drafts")
    assignment = models.TextField()
    exercise = models.TextField()
    saved = models.DateTimeField()
    files = models.BinaryField()


class Attempt(models.Model):
    """One hand-in of one exercise. Those that are not graded yet are the queue."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    person = models.ForeignKey(Person, models.PROTECT, related_name="attempts", db_index=False)
    assignment = models.TextField()
    exercise = models.TextField()
    number = models.PositiveIntegerField()  # from 1, for this person and exercise
    received = models.DateTimeField()
    is_automatic = models.BooleanField(default=False)  # a draft, handed in at a deadline
    work_digest = models.TextField()
    graded = models.DateTimeField(null=True)  # this or `regraded` must change with the result: see `fingerprints.py`
    # Copied from the result, so that marks can be added up without reading it. In the exercise's own points, and
    # without its written questions, whose rubrics can change.
    score = models.FloatField(default=0)
    max_score = models.FloatField(default=0)
    held = models.TextField(default="")
    metric = models.FloatField(null=True)  # of a challenge, as it is shown
    exercise_digest = models.TextField(default="")  # of the checks, reference and seed that graded it
    regraded = models.DateTimeField(null=True)  # when a regrade last replaced its result
    # Other work on this exercise has been graded by newer checks, so no mark may rest on this result.
    is_outdated = models.BooleanField(default=False)
    # See `packing.py` for these four.
    answers = models.BinaryField(default=b"")  # what a person may mark; empty if nothing
    work = models.BinaryField()
    upload = models.BinaryField(null=True)  # the files as they came, unless `work` has all of them
    result = models.BinaryField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "assignment", "exercise", "number"], name="one_attempt_a_number")
        ]
        indexes = [
            models.Index(fields=["received"], condition=models.Q(graded=None), name="queued_attempts"),
            # Tells the cache of marks whose attempts have changed, where the table would cost a page for each row.
            models.Index(
                fields=["assignment", "person", "exercise", "received", "graded", "regraded", "is_outdated"],
                name="moments_of_attempts",
            ),
        ]

    @property
    def is_queued(self) -> bool:
        """Whether it has no result yet."""
        return self.graded is None

    @property
    def has_mark(self) -> bool:
        """Whether `score` may be used."""
        return not (self.is_queued or self.held)


class SpareResult(models.Model):
    """A result that an attempt doesn't have now: a regrade may give it, or has replaced it and can be undone."""

    attempt = models.ForeignKey(Attempt, models.DO_NOTHING, db_constraint=False, related_name="+")
    replaced_by = models.ForeignKey("Change", models.PROTECT, null=True, related_name="+")  # none: not given yet
    exercise_digest = models.TextField()
    is_fault = models.BooleanField(default=False)  # we failed to grade it, so the next regrade tries again
    # As in `Attempt`.
    score = models.FloatField()
    max_score = models.FloatField()
    held = models.TextField()
    metric = models.FloatField(null=True)
    answers = models.BinaryField()
    result = models.BinaryField()


class BlankResult(models.Model):
    """What an exercise gives for no work at all, and so what it is worth."""

    exercise = models.TextField(primary_key=True)
    exercise_digest = models.TextField()
    max_score = models.FloatField()  # without its written questions
    result = models.BinaryField()


class FinalRanking(models.Model):
    """The ranking of a challenge on fresh inputs, once its assignment has closed."""

    assignment = models.TextField()
    exercise = models.TextField()
    draw = models.PositiveIntegerField(default=0)  # decides the inputs, with the course's seed
    exercise_digest = models.TextField(default="")  # of the checks that gave its results; empty before it begins
    pars = models.JSONField(default=dict)  # on those inputs
    published = models.DateTimeField(null=True)  # from when its results could be seen

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assignment", "exercise"], name="one_final_ranking")]


class FinalResult(models.Model):
    """What a student's entry gave on a final ranking's inputs."""

    ranking = models.ForeignKey(FinalRanking, models.CASCADE, related_name="results")
    attempt = models.OneToOneField(Attempt, models.PROTECT, related_name="+")
    metric = models.FloatField(null=True)  # as it is shown; none if it failed there
    failure = models.TextField(default="")  # the check's message, which is safe for the student
    is_fault = models.BooleanField(default=False)  # we failed to grade it


class Marking(models.Model):
    """What a marker gave an answer, and so all equal ones. Rows are only ever added, and the newest holds."""

    author = models.ForeignKey(Person, models.PROTECT, related_name="markings")
    time = models.DateTimeField(default=timezone.now)
    assignment = models.TextField()
    exercise = models.TextField()
    check_id = models.TextField()
    digest = models.TextField()  # of the answer
    items = models.JSONField(default=list)  # the names of the rubric's items that it earned
    offered = models.JSONField(null=True)  # those that the marker could choose from; none stands for any
    adjustment = models.FloatField(default=0)  # points beside the items, or off them
    comment = models.TextField(default="")  # for the student
    note = models.TextField(default="")  # for staff alone
    is_withdrawn = models.BooleanField(default=False)  # the answer waits again

    class Meta:
        indexes = [models.Index(fields=["assignment", "digest"], name="markings_of_an_answer")]


class Change(models.Model):
    """Something that staff decided and that can move a mark. Rows are only ever added; see `coursework/changes.py`."""

    author = models.ForeignKey(Person, models.PROTECT, null=True, related_name="changes_made")  # none: `site invite`
    time = models.DateTimeField(default=timezone.now)
    reason = models.TextField()
    assignment = models.TextField(db_index=True)  # empty for a change of a person
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="changes")  # none: the whole class
    value = models.BinaryField()
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")


class Appeal(models.Model):
    """A student's request that staff look again at one check of one attempt, and the answer to it."""

    class State(models.TextChoices):
        OPEN = "open"
        ANSWERED = "answered"
        WITHDRAWN = "withdrawn"

    attempt = models.ForeignKey(Attempt, models.PROTECT, related_name="appeals")
    check_id = models.TextField()
    check_title = models.TextField()  # as it was, since a regrade may take the check away
    message = models.TextField()
    opened = models.DateTimeField(default=timezone.now)
    state = models.TextField(choices=State, default=State.OPEN, db_index=True)
    closed = models.DateTimeField(null=True)
    answerer = models.ForeignKey(Person, models.PROTECT, null=True, related_name="appeals_answered")
    answer = models.TextField(default="")
    change = models.ForeignKey(Change, models.PROTECT, null=True, related_name="appeals")  # of the check's mark
    score_before = models.FloatField(default=0)  # that change
    # A hidden check's `Evidence` that staff chose to show. It is a copy, so that a regrade shows nothing new.
    evidence = models.BinaryField(null=True)
    is_read = models.BooleanField(default=False)  # the student has seen the answer


class StoredFile(models.Model):
    """A teacher's file, whose content is in its parts."""

    owner = models.ForeignKey(Person, models.PROTECT, related_name="+")
    time = models.DateTimeField(default=timezone.now)
    name = models.TextField()
    size = models.BigIntegerField()


class FilePart(models.Model):
    """A stretch of a file."""

    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="parts", db_index=False)
    number = models.PositiveIntegerField()  # from 0
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_part_a_number")]


class Upload(models.Model):
    """A class's work in one assignment, as an LMS gave it to a teacher."""

    assignment = models.TextField()
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    time = models.DateTimeField(default=timezone.now)
    download = models.OneToOneField(StoredFile, models.PROTECT, related_name="download_of")
    roster = models.OneToOneField(StoredFile, models.PROTECT, null=True, related_name="roster_of")
