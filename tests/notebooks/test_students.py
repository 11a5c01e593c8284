"""A student works on a notebook: in a handout, and on the site."""

import io
import re
import shutil
import zipfile

import pytest
from browsing import chromium, expect, visit
from harness import eigengrade, write
from nbgrader_course import SECRETS, Copy
from serving import Server


@pytest.fixture(scope="module")
def server(imported, tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook_site")
    settings = shutil.copytree(imported, folder / "course") / "exercises/course.yaml"
    text = re.sub(r"due: .*", "due: 2999-01-01 00:00\n    opens: 2020-01-01 00:00", settings.read_text())
    settings.write_text(text)
    with Server(folder, folder / "course", "--jobs", 1) as running:
        running.ana, running.bo = running.invite("Ana", "Bo")
        yield running


def test_from_the_handout_to_the_zip(imported, tmp_path):
    eigengrade("handout", tmp_path, "--course", imported, "--assignment", "week")
    assert (tmp_path / "data/numbers.txt").exists() and not (tmp_path / "lengths.md").exists()
    public = [path for path in tmp_path.rglob("*") if path.is_file() and "engine" not in path.parts]
    assert not [path for path in public if re.search(rb"SECRET|[-\[ ]7391\b|hypot|\*= 2", path.read_bytes())]

    write(tmp_path, {"lengths.ipynb": bytes(Copy(imported, norm="def norm(v):\n    return v[2]"))})
    said = eigengrade("check", cwd=tmp_path, code=1).stdout
    assert "lengths.ipynb, cell 4, line 2" in said and "Not graded" not in said
    assert "has no answer yet to the question `why`" in " ".join(eigengrade("pack", cwd=tmp_path).stdout.split())
    assert sorted(zipfile.ZipFile(tmp_path / "submission.zip").namelist()) == ["eigengrade.json", "lengths.ipynb"]

    write(tmp_path, {"lengths.ipynb": bytes(Copy(imported))})
    assert 'Next: in lengths.ipynb, answer "Why' in eigengrade("check", cwd=tmp_path, code=1).stdout


def test_the_site_asks_which_notebook_is_meant(server, imported):
    copies = {
        "one.ipynb": Copy(imported, why="Zero."),
        "two.ipynb": Copy(imported, why="Other words.", total="result = 0"),
    }
    files = {name: bytes(each).decode() for name, each in copies.items()}
    assert server.bo.hand_in(files, exercise="lengths").json["choices"] == ["one.ipynb", "two.ipynb"]
    result = server.bo.hand_in(files, exercise="lengths", choices=["two.ipynb"]).json["result"]
    assert (result["score"], result["checks"][-1]["answer"]["text"]) == (9, "Other words.")


def test_download_and_hand_in_on_the_site(server, imported):
    archive = zipfile.ZipFile(io.BytesIO(server.ana.sign_in().get("/work/week/lengths/notebook").body))
    assert sorted(archive.namelist()) == ["lengths/data/numbers.txt", "lengths/lengths.ipynb"]
    assert not [secret for secret in SECRETS if secret.encode() in archive.read("lengths/lengths.ipynb")]
    upload = {"name": "mine.ipynb", "mimeType": "application/json", "buffer": bytes(Copy(imported, why="Zero."))}
    with chromium() as browser, visit(browser, server.bo) as page:
        page.goto("/work/week/lengths")
        expect(page.get_by_role("link", name="Download lengths.ipynb")).to_be_visible()
        page.locator("#hand-in").click()
        page.locator("#upload-dialog input").set_input_files(upload)
        expect(page.locator("#upload-body")).to_contain_text("mine.ipynb is read as lengths.ipynb")
        page.get_by_role("dialog").get_by_role("button", name="Hand in").click()
        expect(page.locator("#summary")).to_contain_text("15")
        expect(page.locator("#standing")).to_contain_text("Handed in as attempt")
