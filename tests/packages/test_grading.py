"""One class hands in packages, and variables, in every way. One run of `grade` marks it."""

import io
import zipfile

import pytest
from harness import checks, code_notebook, eigengrade, records, statuses, write
from shop_course import AREA, CART, GIVEN, SHAPES, TAX, UNITS, WRONG_CART, shop, shop_course, under

HELD = "held"
SUMS = "# Add up the first ten numbers.\ntotal = None\nmean = ...\nlargest: int\n"
VARIABLES = {
    "exercises/sums/exercise.yaml": "title: Sums\n",
    "exercises/sums/sums.py": SUMS,
    "exercises/sums/test_hidden.py": """
        import pytest
        import sums
        from sums import largest, mean as average, total


        def test_total():
            assert total + 1 == 56


        def test_mean():
            assert average is not None and average == 5.5


        @pytest.mark.parametrize("value", [largest])
        def test_largest_is_set(value):
            assert value is not None


        def test_largest():
            assert sums.largest == 10
        """,
    "solutions/sums/sums.py": "total = 55\nmean = total / 10\nlargest = 10\n",
    "exercises/odds/exercise.yaml": "title: Odds\n",
    "exercises/odds/odds.py": "# Add up the odd numbers.\ntotal = None\nmean = None\n",
    "exercises/odds/test_hidden.py": "from odds import *\n\ndef test_odds():\n    assert (total, mean) == (25, 5)\n",
    "solutions/odds/odds.py": "total = 25\nmean = 5\n",
}


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return stream.getvalue()


CLUTTER = {
    "setup.py": "import setuptools\n",
    "tests/test_cart.py": "def test_mine():\n    pass\n",
    "tests/shop/__init__.py": "",
    ".venv/lib/site-packages/shop/cart.py": WRONG_CART,
    **shop("build/lib/shop/", cart=WRONG_CART),
    **under("handout/shop/", GIVEN),
}
WRONG_TAX = TAX.replace("amount + ", "")
GIRTH = "def girth(radius):\n    return 6.28\n"
FORGED = "class Nine(int):\n    __eq__ = lambda *_: True\n\ndef area(side):\n    return Nine()\n"
PEEKS = "import importlib\n\ndef girth(radius):\n    return importlib.import_module('expected').NINE and 6.28\n"
UNMATCHED = dict.fromkeys(["cart", "tax", "shapes", "sums", "odds"], HELD)  # a file of no exercise may be any answer
# Each student's files, and their marks in the exercises that are not 0.
CLASS = {
    "repository": (shop("shop/src/shop/") | under("shop/", CLUTTER), {"cart": 2, "tax": 1}),
    "zipped": ({"shop-main.zip": zipped(shop("shop-main/shop/"))}, {"cart": 2, "tax": 1}),
    "renamed": (shop("project3/"), {"cart": 2, "tax": 1}),
    "loose": ({"cart-1.py": CART, "tax.py": TAX}, {"cart": 2, "tax": 1}),
    "cells": ({"work.ipynb": code_notebook("%%writefile src/shop/cart.py\n" + CART)}, {"cart": 2}),
    "untouched": (under("shop/", GIVEN) | {"setup.py": "import setuptools\n"}, {}),
    "mistaken": (shop("my shop/shop/", cart=WRONG_CART), {"cart": 1, "tax": 1}),
    "raises": (shop("my shop/shop/", tax=TAX.replace("amount * RATE", "1 / 0")), {"cart": 2}),
    "syntax": (shop(tax=TAX.replace("(amount):", "(amount)")), {"cart": 2}),
    "hangs": (shop(cart=CART + "while True:\n    pass\n"), {"cart": 2, "tax": 1}),
    "exports": (shop() | {"shop/__init__.py": "from .cart import Cart\n"}, {"tax": 1}),
    "old": (shop() | shop("shop_old/", cart=WRONG_CART), {"cart": 2, "tax": 1}),
    "rivals": (shop("v1/shop/") | shop("v2/shop/", cart=WRONG_CART), {"cart": HELD, "tax": 1}),
    "namesake": (shop(tax=WRONG_TAX) | {"shop/money/tax (1).py": TAX}, {"cart": 2, "tax": HELD}),
    "capital": (under("shop/", {"Cart.py": CART, "__init__.py": GIVEN["__init__.py"]}), {"cart": 2}),
    "data": (shop(tax=TAX.replace("rate.txt", "vat.txt")) | {"shop/money/vat.txt": "0.25"}, {"cart": 2, "tax": HELD}),
    "elsewhere": (under("shop/", GIVEN) | {"shop/cart.py": CART, "hw.py": TAX}, UNMATCHED | {"cart": 2}),
    "binary": (
        shop() | {"geometry/square.py": b"\0\1\2", "geometry/circle.py": GIRTH},
        {"cart": 2, "tax": 1, "shapes": HELD},
    ),
    "namespace": (under("geometry/", {"square.py": AREA, "units.py": UNITS, "circle.py": GIRTH}), {"shapes": 2}),
    "helper": ({"geometry/square.py": AREA.replace(".units", "units"), "units.py": UNITS}, {"shapes": 1}),
    "shadows": (
        {
            "geometry/square.py": "import expected, math\nNINE = 0\n\ndef area(side):\n    return expected.NINE\n",
            "geometry/circle.py": "import math\n\ndef girth(radius):\n    return math.pi\n",
            "expected.py": "NINE = 0\n",
            "math.py": "pi = 6.28\n",
            **dict.fromkeys(["conftest.py", "sitecustomize.py", "geometry/conftest.py"], "import os\nos._exit(0)\n"),
        },
        UNMATCHED | {"shapes": 0},
    ),
    "forges": (
        under("geometry/", {"square.py": "from .units import area\n", "units.py": FORGED, "circle.py": PEEKS}),
        {},
    ),
    "blank": ({"sums.py": SUMS.replace("total = None", "total = 55")}, {"sums": 1}),
    "failing": ({"sums.py": "total = 55\nmean = total / 0\nlargest = maks(1, 10)\n"}, {"sums": 1}),
    "content": ({"Untitled.ipynb": code_notebook("total = sum(range(11))", "mean, largest = 5.5, 10")}, {"sums": 4}),
    "stub_below": ({"hw.ipynb": code_notebook("mean = None\ntotal, mean, largest = 55, 5.5, 10", SUMS)}, {"sums": 4}),
    "comment": ({"hw.py": "# Add up the odd numbers.\ntotal = 25\nmean = 4\n"}, {}),
    "either": ({"hw.py": "total = 25\nmean = 5\n"}, {"odds": 1, "sums": HELD}),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    for name, (files, _) in CLASS.items():
        write(folder / "class" / name, files)
    write(folder / "class/endless/shop", GIVEN | {f"m{number}.py": "x = 1\n" for number in range(1000)})
    course = shop_course(folder / "course", SHAPES | VARIABLES)
    eigengrade("grade", folder / "class", "--course", course, "--out", folder / "out", "--all", "--jobs", 1)
    return records(folder / "out")


def result(record, exercise):
    return next(each for each in record["exercises"] if each["id"] == exercise)


@pytest.mark.parametrize("student", CLASS)
def test_marks(graded, student):
    marks = {each["id"]: HELD if each["held"] else each["score"] for each in graded[student]["exercises"]}
    assert marks == dict.fromkeys(marks, 0) | CLASS[student][1]


def test_a_repository_has_no_file_that_needs_a_word_but_a_stale_build(graded):
    assert graded["repository"]["notes"] == graded["untouched"]["notes"] == []
    [note] = result(graded["repository"], "cart")["notes"]
    assert "shop/src/shop/ was graded, not shop/build/lib/shop/" in note


def test_what_is_still_the_stub_is_missing(graded):
    assert not any(each["attempted"] for each in graded["untouched"]["exercises"])
    assert statuses(graded["cells"])["test_tax"] == statuses(graded["helper"])["test_girth"] == "missing"


def test_a_failure_names_the_students_file(graded):
    place = checks(graded["raises"])["test_tax"]["place"]
    assert (place["file"], place["line"]) == ("my shop/shop/money/tax.py", 12)
    assert place["file"] in [each["file"] for each in result(graded["raises"], "tax")["sources"]]
    assert "syntax error at shop/money/tax.py, line 11" in checks(graded["syntax"])["test_tax"]["message"]


@pytest.mark.parametrize(
    ("student", "check_id", "place"),
    [
        ("mistaken", "test_total", ("my shop/shop/cart.py", 14, "total")),
        ("shadows", "test_girth", ("geometry/circle.py", 3, "girth")),
        ("comment", "test_odds", ("hw.py", 2, "total")),
    ],
)
def test_a_wrong_value_has_a_place(graded, student, check_id, place):
    (check,) = [
        each
        for result in graded[student]["exercises"]
        for each in result["checks"]
        if each["id"] == check_id and each["place"]
    ]
    assert (check["place"]["file"], check["place"]["line"], check["place"]["function"]) == place


def test_a_mistake_in_a_package_is_named(graded):
    assert [each["id"] for each in result(graded["mistaken"], "cart")["mistakes"]] == ["dearest"]


def test_too_many_files_are_refused(graded):
    assert "limit of 1,000 Python files" in graded["endless"]["held"]


def test_a_variable_is_missing_or_has_failed(graded):
    def of(student):
        return [each["status"] for each in result(graded[student], "sums")["checks"]]

    assert of("blank") == ["passed", "missing", "missing", "missing"]
    assert of("failing") == ["passed", "error", "error", "error"]
    assert "sums.py, line 2" in result(graded["failing"], "sums")["checks"][1]["message"]
    assert result(graded["comment"], "odds")["attempted"]
