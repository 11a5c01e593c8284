"""`serve`: its first start, what it remembers, and what it refuses."""

import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from clusters import local_cluster
from harness import DIVIDES_BY_N, REPOSITORY, RIGHT, eigengrade, write
from postgres import PASSWORD
from serving import Server, User, free_port, site_course

from grader.addresses import site_address
from grader.errors import UserError


def refusal(*options, cwd):
    done = eigengrade("serve", "--port", free_port(), *options, cwd=cwd, code=2)
    assert "Serving" not in done.stdout and PASSWORD not in done.stdout + done.stderr
    return done.stderr


def links(server):
    return re.findall(r"The (\w+)'s sign-in link: (\S+)", server.log.read_text())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return site_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def first(course, tmp_path_factory):
    """A site after its first start, stopped."""
    folder = tmp_path_factory.mktemp("first")
    with Server(folder, course, "--url", "HTTPS://Grades.example.org:443/", from_nothing=True) as server:
        server.second_server = refusal("--data", server.data, cwd=server.folder)
    return server


@pytest.fixture
def used(first, tmp_path):
    """A folder with a copy of that site as its `site-data`."""
    shutil.copytree(first.data, tmp_path / "site-data")
    return tmp_path


def test_the_first_start_prints_a_link_and_keeps_the_folder_to_itself(first):
    [(role, link)] = links(first)
    assert role == "teacher" and link.startswith("https://grades.example.org/sign-in#")
    assert first.data.stat().st_mode & 0o777 == 0o700 and first.process.returncode == 0
    assert "already running" in first.second_server and "Warning" not in first.log.read_text()


def test_a_restart_remembers_the_course_and_the_address_wherever_it_is_run(first, tmp_path):
    shutil.copytree(first.data, tmp_path / "data")
    write(tmp_path, {"exercises/course.yaml": "title: The one that you stand in\nseed: 1\n"})
    with Server(tmp_path, None) as server:
        (ana,) = server.invite("Ana")
        assert ana.link.startswith("https://grades.example.org/") and ana.hand_in(RIGHT).json["result"]["score"] == 4
    assert links(server) == []


def test_a_demo_on_ipv6_prints_working_links_at_every_start(course, tmp_path):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    server = Server(tmp_path, course, "--demo", "--host", "[::1]")
    server.host = "::1"
    server.start().stop()
    with server:
        assert [role for role, _ in links(server)] == ["teacher", "student"] * 2
        for role, link in links(server)[2:]:
            assert link.startswith(f"http://[::1]:{server.port}/")
            User(server, {"id": role, "name": role, "link": link, "token": ""}).sign_in()


@pytest.mark.parametrize("options", [["0.0.0.0"], ["::"], [""], ["0.0.0.0", "--url", "http://localhost:8000"]])
def test_a_public_host_needs_an_https_address(options, tmp_path):
    # With no course, nothing would listen even if this guard failed.
    assert "--url https://" in refusal("--course", "nowhere", "--host", *options, cwd=tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "read"),
    [
        (" https://Grades.Example.org/ ", "https://grades.example.org"),
        ("https://bücher.example:8443", "https://xn--bcher-kva.example:8443"),
        ("http://[::1]:80", "http://[::1]"),
        ("http://localhost:8000/", "http://localhost:8000"),
    ],
)
def test_an_address_is_written_as_a_browser_would(text, read):
    assert site_address(text) == read


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("grades.example.org", "must be a URL"),
        ("https://example.org:port", "must be a URL"),
        ("https://example.org/grades", "no path"),
        (f"https://example.org/sign-in#{PASSWORD}", "no path"),
        (f"https://ana:{PASSWORD}@example.org", "no path, name or password"),
        ("http://example.org", "Use an https address"),
        ("http://127.0.0.1.example.org", "Use an https address"),
    ],
)
def test_an_unfit_address_is_refused_without_being_repeated(text, reason):
    with pytest.raises(UserError, match=reason) as refused:
        site_address(text)
    assert PASSWORD not in str(refused.value)


def test_a_port_in_use_is_named(course, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = eigengrade("serve", "--course", course, "--port", port, cwd=tmp_path, code=2)
    assert f"Port {port} is in use" in done.stderr and not any(tmp_path.iterdir())


def test_a_folder_that_is_not_ours_is_left_alone(course, tmp_path):
    write(tmp_path, {"notes/mine.txt": "mine", "web/site.json": '{"name": "blog"}'})
    mode = (tmp_path / "notes").stat().st_mode
    assert "didn't write" in refusal("--course", course, "--data", "notes", cwd=tmp_path)
    assert "is not Eigengrade's" in refusal("--course", course, "--data", "web", cwd=tmp_path)
    assert "inside the course's exercises" in refusal("--data", "exercises/spread/data", cwd=course)
    assert len(list(tmp_path.rglob("*"))) == 4 and (tmp_path / "notes").stat().st_mode == mode


def test_another_course_is_refused_and_not_remembered(used):
    before = (used / "site-data/site.json").read_bytes()
    assert "belongs to another course" in refusal("--course", REPOSITORY, cwd=used)
    assert (used / "site-data/site.json").read_bytes() == before


def test_a_database_of_a_newer_version_is_refused(used):
    with closing(sqlite3.connect(used / "site-data/site.sqlite3")) as database, database:
        database.execute("INSERT INTO django_migrations (app, name, applied) VALUES ('store', '9999_x', '2030-01-01')")
    assert "A newer version" in refusal(cwd=used)


def test_a_lost_or_changed_database_never_starts_an_empty_site(used, postgres):
    url = postgres.new_database()
    assert "There is no site in the PostgreSQL database" in refusal("--database", url, cwd=used)
    assert postgres.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", url) == []
    (used / "site-data/site.sqlite3").unlink()
    assert "There is no site in" in refusal(cwd=used)


def test_a_database_has_one_server_and_one_site(course, used, postgres):
    url = postgres.new_database()
    with Server(used / "one", course, "--database", url) as server:
        (ana,) = server.invite("Ana")
        assert "already running" in refusal("--course", course, "--data", "two", "--database", url, cwd=used)
    assert "There is another site in" in refusal("--database", url, cwd=used)
    shutil.rmtree(server.data)
    with server:  # a lost folder loses nothing that is in the database
        assert ana.hand_in(RIGHT).status == 200
    assert len(links(server)) == 1 and PASSWORD not in server.log.read_text()


def test_a_password_is_never_printed(course, postgres, tmp_path):
    for url, reason in {
        postgres.url("absent"): 'database "absent" does not exist',
        f"postgresql://grader:{PASSWORD}/x@127.0.0.1:{postgres.port}/site": "write @ as %40",
        f"mysql://grader:{PASSWORD}@127.0.0.1:{postgres.port}/site": "takes a PostgreSQL URL",
    }.items():
        assert reason in refusal("--course", course, "--database", url, cwd=tmp_path)
    assert "unrecognized arguments" in refusal("--db", postgres.url("site"), cwd=tmp_path)


def test_a_failed_probe_stops_it_and_the_next_start_is_still_the_first(course, tmp_path):
    server = Server(tmp_path, course)
    environment = tmp_path / "python"  # student code must be able to read where Python imports from
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (own,) = environment.glob("lib/*/site-packages")
    (own / "more.pth").write_text("\n".join([str(REPOSITORY), *(each for each in sys.path if "site-packages" in each)]))
    command = [environment / "bin/python", "-P", "-m", "grader", "serve", "--port", "0", "--course", course]
    done = subprocess.run([*command, "--data", own / "data"], capture_output=True, text=True, timeout=120)
    assert done.returncode == 2 and "can't be hidden from student code" in done.stderr, done.stderr
    assert "link" not in done.stdout
    shutil.move(own / "data", server.data)
    with server:
        assert len(links(server)) == 1


def test_serving_the_built_in_course_publicly_gets_a_warning(tmp_path):
    course = site_course(tmp_path / "course")
    seed = re.search("seed: .*", (REPOSITORY / "exercises/course.yaml").read_text("utf-8"))[0]
    write(course, {"exercises/course.yaml": f"title: A copy\n{seed}\n"})
    with Server(tmp_path, course, "--url", "https://grades.example.org") as server:
        printed = server.log.read_text()
    assert "Anyone can read its solutions" in printed and "no `assignments`" in printed


def test_a_bad_course_stops_it(tmp_path):
    site_course(tmp_path, {"exercises/spread/test_hidden.py": "def test_broken(:\n"})
    assert "test_hidden.py" in eigengrade("serve", "--port", 0, cwd=tmp_path, code=2).stderr


def test_without_the_extra_it_says_what_to_install(tmp_path):
    write(tmp_path, {"sitecustomize.py": "import sys; sys.modules['django'] = None"})
    for command in (["serve"], ["site", "backup", "file"]):
        assert "'.[site]'" in eigengrade(*command, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)}, code=2).stderr


def test_a_cluster_grades_for_the_site(course, tmp_path):
    with (
        local_cluster(tmp_path / "dask", 1) as cluster,
        Server(tmp_path, course, "--cluster", cluster.scheduler_address) as server,
    ):
        (ana,) = server.invite("Ana")
        assert ana.hand_in(DIVIDES_BY_N).json["result"]["score"] == 2
        assert ana.check(RIGHT).json["result"]["hidden_points"] == 3
        assert list((tmp_path / "dask").rglob("test_hidden.py"))
    assert server.process.returncode == 0 and "Traceback" not in server.log.read_text()
