"""A throwaway PostgreSQL server on loopback, with its default limit on connections."""

import os
import pwd
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psutil
import psycopg
from once import make_tables
from serving import free_port, needed

PASSWORD = "s3cret-word"


class Postgres:
    """Use it with `with`. PostgreSQL refuses to run as root, so then it runs as `nobody`."""

    def __init__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        self._programs = Path(needed("initdb", *debian)).resolve().parent
        self._user = pwd.getpwnam("nobody") if os.geteuid() == 0 else None
        self._numbers = count(1)
        self._has_template = False
        self.port = free_port()

    def __enter__(self):
        self.folder = self.own(Path(tempfile.mkdtemp(prefix="eigengrade-postgres-")))  # pytest's are private
        (self.folder / "password").write_text(PASSWORD)
        account = ["--auth=password", "--username=grader", "--pwfile=password"]
        self._run("initdb", *account, "--no-sync", "--encoding=UTF8", "--wal-segsize=1")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def own(self, path):
        """Give a file or folder to the server's user."""
        if self._user:
            os.chown(path, self._user.pw_uid, self._user.pw_gid)
        return path

    def start(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=100"
        self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")

    def crash(self):
        """Stop without a checkpoint, as in a power cut."""
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def processes(self):
        first = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        return [first, *first.children()]

    def url(self, name):
        return f"postgresql://grader:{PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, options=""):
        """Make an empty database, and return its URL."""
        name = f"site{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def database_with_tables(self):
        """Make a database that has the site's empty tables, which saves a second of its first start."""
        if not self._has_template:
            self.execute("CREATE DATABASE migrated")
            make_tables(self.folder, self.url("migrated"))
            self._has_template = True
        return self.new_database("TEMPLATE migrated")

    def execute(self, statement, url=None):
        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        as_user = {"user": self._user.pw_uid, "group": self._user.pw_gid, "extra_groups": []} if self._user else {}
        command = [self._programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(command, cwd=self.folder, env={"LC_ALL": "C"}, capture_output=True, text=True, **as_user)
        assert done.returncode == 0, done.stdout + done.stderr
