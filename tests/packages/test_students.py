"""A student works on a package: in a handout, and on the site."""

import json
import zipfile

import pytest
from harness import eigengrade, write
from serving import Server
from shop_course import CART, CART_STUB, TAX, WRONG_CART, shop, shop_course

from grader.workspace.trees import zipped

OPEN = "title: Shop\nseed: 77\nlibraries: []\nassignments: {week: {exercises: [cart, tax], opens: 2020-01-01 00:00Z}}\n"
SECRET = {"solutions/src/shop/cart.py": f"from . import trick\n{CART}", "solutions/src/shop/trick.py": "x = 1\n"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package_site")
    course = shop_course(folder / "course", SECRET | {"exercises/course.yaml": OPEN})
    with Server(folder, course, "--jobs", 1) as running:
        running.ana, running.bo = running.invite("Ana", "Bo")
        yield running


def test_from_the_handout_to_the_site(server):
    work = server.folder / "work"
    eigengrade("handout", work, "--course", server.folder / "course", "--assignment", "week")
    assert (work / "src/shop/cart.py").read_text() == CART_STUB.lstrip() and (work / "src/shop/money/rate.txt").exists()
    public = [path for path in work.rglob("*") if path.is_file() and "engine" not in path.parts]
    assert not [path for path in public if b"trick" in path.read_bytes() or b"sum(cart" in path.read_bytes()]
    assert (work / "workbook.ipynb").read_text().count("%%writefile src/shop/cart.py") == 1

    write(work, {"src/shop/cart.py": CART, "src/shop/money/tax.py": TAX})
    eigengrade("pack", cwd=work)
    packed = zipfile.ZipFile(work / "submission.zip").namelist()
    assert sorted(packed) == ["eigengrade.json", "src/shop/cart.py", "src/shop/money/tax.py"]
    said = eigengrade("submit", "--url", server.url, "--token", server.ana.token, cwd=work).stdout
    assert "cart is handed in" in said and "tax is handed in" in said


def test_the_site_asks_which_copy_is_meant(server):
    files = shop("one/shop/") | shop("two/shop/", cart=WRONG_CART)
    asked = server.bo.upload(
        {"work.zip": zipped({name: text.encode() for name, text in files.items()})}, exercise="cart"
    )
    assert [each.partition(" ")[0].rstrip(",") for each in asked.json["choices"]] == [
        "work.zip/one/shop/cart.py",
        "work.zip/two/shop/cart.py",
    ]
    wrong = server.bo.hand_in(files, exercise="cart").json["choices"][1]
    assert server.bo.hand_in(files, exercise="cart", choices=[wrong]).json["result"]["score"] == 1
    # One file alone would lose the other, so he is asked.
    alone = server.bo.hand_in({"cart.py": CART}, exercise="cart")
    assert "src/shop/money/tax.py" in alone.json["error"]


def test_exercises_that_share_a_package_share_its_files_in_the_editor(server):
    ana = server.ana.sign_in()
    files = ana.get("/work/week/cart/draft").json["draft"]["files"]
    assert sorted(files) == [f"src/shop/{name}.py" for name in ("__init__", "cart", "money/__init__", "money/tax")]
    save = {"editor": "one", "edits": 1, "version": 0, "files": {"src/shop/cart.py": WRONG_CART}}
    assert ana.browse("POST", "/work/week/cart/draft", json.dumps(save)).status == 200
    assert ana.get("/work/week/tax/draft").json["draft"]["files"] == files | save["files"]
