"""Every route of the site, and the views for requests that reach none."""

from grader.site.web import (
    api,
    appeals,
    board,
    lti,
    marking,
    middleware,
    regrading,
    signing_in,
    staff,
    student,
    uploads,
)

urlpatterns = [
    *api.ROUTES,
    *appeals.ROUTES,
    *board.ROUTES,
    *lti.ROUTES,
    *marking.ROUTES,
    *regrading.ROUTES,
    *signing_in.ROUTES,
    *staff.ROUTES,
    *student.ROUTES,
    *uploads.ROUTES,
]

handler400 = middleware.unreadable
handler404 = middleware.not_found
handler500 = middleware.fault
