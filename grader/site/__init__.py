"""The site: students work and hand in from a browser, and staff look after their marks.

Its packages import only from those above them here.

    store       the data folder and the database
    coursework  the rules: people, dates, drafts, attempts and marks; knows nothing of HTTP
    grading     the queue between the database and `Grader`
    challenges  leaderboards, and their final rankings on fresh inputs
    regrading   replacing the course while the site runs
    uploads     classes that a teacher uploads from an LMS, graded as a batch
    lti         people who come in from an LMS, and the marks that go back
    web         routes, pages and the API

`server.py` starts them all. Call `store.database.connect` before importing anything that uses a model.
"""
