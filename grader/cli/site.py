"""`eigengrade site`: look after a site's people and data, whether or not it is running."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from grader.cli import options
from grader.cli.serve import add_data, require_site_extra

if TYPE_CHECKING:
    from grader.site.export import Exported


def add_arguments(parser: argparse.ArgumentParser) -> None:
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, act: Callable[[argparse.Namespace], None], summary: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        added.set_defaults(act=act)
        add_data(added)
        return added

    invite = command("invite", _invite, "add the people of a roster, and print their links and tokens")
    invite.add_argument("roster", type=Path, metavar="ROSTER")
    export = command("export", _export, "write an assignment's marks and reports, as `grade` does")
    export.add_argument("--assignment", required=True, metavar="NAME")
    export.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder, or an earlier export")
    export.add_argument("--roster", type=Path, metavar="FILE", help="a Moodle worksheet or Canvas gradebook to fill in")
    command("lti-link", _lti_link, "print a one-time address by which an LMS registers the site")
    backup = command("backup", _back_up, "write the whole site, with its course, to one file")
    backup.add_argument("file", type=Path, metavar="FILE")
    restore = command("restore", _restore, "make a site in a new folder from a backup")
    restore.add_argument("file", type=Path, metavar="FILE")
    restore.add_argument("--database", default="", metavar="URL", help="an empty PostgreSQL database; default: SQLite")


def run(args: argparse.Namespace) -> int:
    require_site_extra()
    from django.db import connection

    from grader.site.store import database

    with database.reporting_failure():
        args.act(args)
        connection.close()  # SQLite then folds its log into its one file
    return 0


def _invite(args: argparse.Namespace) -> None:
    from grader.site.store import schema

    config, _ = schema.open_site(args.data)
    schema.require_newest()
    from grader.site.inviting import invite_roster

    invited = invite_roster(args.roster, config.address)
    sys.stdout.buffer.write(invited.csv())
    for note in invited.notes:
        print(note, file=sys.stderr)


def _export(args: argparse.Namespace) -> None:
    from grader.course.loading import load_course, require_outside
    from grader.output.terminal.class_view import class_summary, printable
    from grader.site.store import copies, folder, schema

    config, _ = schema.open_site(args.data)
    schema.require_newest()
    from grader.site.export import export

    with copies.in_force(args.data) as copy:
        for root in (folder.course_place(args.data, config), copy):
            require_outside(root, args.out, "--out")
        exported = export(load_course(copy), args.assignment, args.out, args.roster)
    print("\n".join([*map(printable, _remarks(exported)), *class_summary(exported.records, args.out)]))


def _remarks(exported: "Exported") -> Iterator[str]:
    from grader.text import listing

    if exported.moved:
        yield f"Marks that moved since the last export: {len(exported.moved):,}. The report lists them."
    if exported.absent:
        yield f"Handed in nothing: {listing(exported.absent)}."
    if exported.queued:
        yield f"Hand-ins of {listing(exported.queued)} wait to be graded. Export again once the site has done that."
    if exported.outdated:
        yield (
            f"Graded before the checks, the reference or the seed changed: {listing(exported.outdated)}. "
            "A teacher can regrade them on the site's page Course."
        )
    if exported.withheld:
        yield (
            f"Not due yet, so feedback shows only the public checks, as the site does: {listing(exported.withheld)}. "
            "The other files show everything."
        )
    if exported.set_aside:
        yield f"Your edited copy was kept as {listing(exported.set_aside)}. Set marks and comments on the site."
    if exported.uploads:
        yield f"To upload: {listing(exported.uploads)}."
    yield from exported.upload_advice


def _lti_link(args: argparse.Namespace) -> None:
    from grader.site.store import schema

    config, _ = schema.open_site(args.data)
    schema.require_newest()
    from grader.site.lti.registering import LINK_LASTS, Tool, new_link

    print(new_link(Tool(config.address)))
    print(f"Give it to your LMS's administrator. It registers one, within {LINK_LASTS.days} days.", file=sys.stderr)


def _back_up(args: argparse.Namespace) -> None:
    from grader.site.backup import back_up

    back_up(args.data, args.file)
    print(f"Wrote {args.file}. It holds the solutions, the seed and everyone's work, so keep it private.")


def _restore(args: argparse.Namespace) -> None:
    from grader.site.backup import COURSE, restore

    options.require_legible(args.data)
    manifest = restore(args.file, args.data, args.database)
    print(f"Restored the site as it was at {manifest.made:%Y-%m-%d %H:%M} UTC. Its course is in {args.data / COURSE}.")
    print(f"Next: eigengrade serve --data {args.data}")
