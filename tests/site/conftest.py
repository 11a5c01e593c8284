"""Fixtures for the tests that run on both kinds of database."""

import pytest
from postgres import Postgres


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as running:
        yield running


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def database_options(request):
    """A function that gives the options for a new database, with no site in it."""
    if request.param == "sqlite":
        return list
    postgres = request.getfixturevalue("postgres")
    return lambda: ["--database", postgres.database_with_tables()]
