"""The manual's commands run as written, and its links lead somewhere."""

import contextlib
import os
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import REPOSITORY, RIGHT, eigengrade, small_course, write
from nbgrader_course import CELLS, nbgrader_course, notebook
from serving import Server, free_port

PAGES = [REPOSITORY / "README.md", REPOSITORY / "CONTRIBUTING.md", *sorted(REPOSITORY.glob("docs/*.md"))]
# CI itself runs make, the launcher has tests/workspace/test_whole_path.py, and benchmarks are not tests.
RUN_ELSEWHERE = ("make ", "python eigengrade.py", "python benchmarks/")
FOLLOWING_ON = ("authoring.md", "site.md")  # guides whose blocks need what the earlier ones made
WEEK3 = "title: Small course\nseed: 1\nassignments: {week3: {exercises: [spread]}}\n"
WORKSHEET = "Identifier,Full name,Grade,Maximum grade,Last modified (grade)\nParticipant 7,Ana Pop,,10,-\n"


def blocks(page):
    found = re.findall(r"^```(?:sh|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)
    commands = [[line.removeprefix("$ ") for line in block.splitlines()] for block in found]
    return [block for block in commands if not block[0].startswith(RUN_ELSEWHERE)]


def teachers_desk(folder, page):
    """The files that the commands speak of. Only the README's name exercises of the built-in course."""
    work = {"ana/spread.py": RIGHT}
    if page.name == "README.md":
        work = {"ana/power_pca.py": (REPOSITORY / "solutions/power_pca/power_pca.py").read_text("utf-8")}
    elif page.name != "authoring.md":
        small_course(folder, {"exercises/course.yaml": WEEK3})
    if page.name == "switching.md":
        old = nbgrader_course(folder / "old-course", extra={"submitted/ana/week/lengths.ipynb": notebook(*CELLS)})
        write(old, {"submitted/ana/week/timestamp.txt": "2020-03-01 12:00:00 UTC"})
    project = (folder if page.name == "authoring.md" else folder.parent) / "shop-project"  # beside the course
    test = "from shop import price\n\ndef test_price():\n    assert price() == 7\n"
    write(project, {"shop/__init__.py": "def price(): return 7\n", "test_price.py": test})
    write(folder, {"worksheet.csv": WORKSHEET, "roster.csv": "id,name\nana,Ana Pop\n"})
    moodle = {"Ana Pop_7_assignsubmission_file/spread.py": RIGHT}
    for name, files in {"submissions.zip": work, "download.zip": moodle}.items():
        with zipfile.ZipFile(folder / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_commands_work(page, tmp_path):
    port, here = str(free_port()), None
    with contextlib.ExitStack() as servers:
        for number, block in enumerate(blocks(page)):
            if not here or page.name not in FOLLOWING_ON:
                servers.close()  # an idle site would go on preparing the whole course
                here = teachers_desk(tmp_path / str(number) / "desk", page)
            for line in block:
                program, *arguments = shlex.split(line.replace("8786", port), comments=True)
                if program == "cd":
                    here = here / arguments[0]
                elif [program, *arguments[:1]] == ["eigengrade", "serve"]:
                    site = Server(here, None)
                    site.arguments = [*arguments, "--port", site.port]
                    servers.enter_context(site)
                elif program == "eigengrade":
                    eigengrade(*arguments, cwd=here, code=int(arguments == ["check"]))  # nothing is solved yet
                elif program == "dask":
                    command = [Path(sys.executable).with_name(program), *arguments]
                    command += ["--port", port] * (arguments[0] == "scheduler")
                    server = servers.enter_context(subprocess.Popen(command, env=os.environ | {"TMPDIR": tmp_path}))
                    servers.callback(server.terminate)
                else:
                    subprocess.run([program, *arguments], cwd=here, check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    without_examples = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S | re.M)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", without_examples):
        path = page.parent / target if target else page
        assert path.is_file(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
