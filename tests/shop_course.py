"""A course whose exercises `cart` and `tax` share the package `shop`, and whose `shapes` has a package of its own."""

from harness import write

INIT = """
from .cart import Cart, total
from shop.money.tax import with_tax

__version__ = "1.0"
"""
CART = """
from .money import rounded


class Cart:
    def __init__(self):
        self.prices = []

    def add(self, price):
        self.prices.append(price)
        return self


def total(cart):
    return rounded(sum(cart.prices))
"""
CART_STUB = CART.replace("return rounded(sum(cart.prices))", "pass").replace("self.prices.append(price)", "pass")
WRONG_CART = CART.replace("sum(", "max(")
MONEY = "def rounded(amount):\n    return round(amount, 2)\n"
TAX = """
from importlib.resources import files
from pathlib import Path

from . import rounded
from .. import cart

RATE = float(Path(__file__).with_name("rate.txt").read_text())
assert files(__package__).joinpath("rate.txt").is_file()


def with_tax(amount):
    return rounded(amount + amount * RATE)
"""
TAX_STUB = TAX.replace("return rounded(amount + amount * RATE)", "raise NotImplementedError")
GIVEN = {"__init__.py": INIT, "cart.py": CART_STUB, "money/__init__.py": MONEY, "money/tax.py": TAX_STUB}
SOLVED = {"cart.py": CART, "money/tax.py": TAX}
AREA = "from .units import squared\n\n\ndef area(side):\n    return squared(side)\n"
UNITS = "def squared(x):\n    return x * x\n"


def under(folder, files):
    return {folder + name: text for name, text in files.items()}


def shop(folder="shop/", **changes):
    """The solved package in a folder. `cart=` and `tax=` give other text for those two files."""
    paths = {"cart": "cart.py", "tax": "money/tax.py"}
    return under(folder, GIVEN | SOLVED | {paths[name]: text for name, text in changes.items()})


def shop_course(folder, extra=None):
    files = {
        "exercises/course.yaml": """
            title: Shop
            seed: 77
            libraries: [numpy]
            assignments: {week: {exercises: [cart, tax]}}
            """,
        **under("exercises/src/shop/", GIVEN | {"money/rate.txt": "0.25"}),
        **under("solutions/src/shop/", SOLVED),
        "exercises/cart/exercise.yaml": "title: Cart\npackage: shop\nlimits: {seconds: 0.3}\n",
        "exercises/cart/test_public.py": """
            import shop
            from shop import Cart, total


            def test_total():
                assert total(Cart().add(1.5).add(2.001)) == 3.5
                assert total(Cart().add(4).add(4)) == 8


            def test_exports():
                assert shop.Cart is shop.cart.Cart and shop.__version__ == "1.0"
                assert isinstance(cart := shop.Cart().add(2), shop.cart.Cart) and cart.prices == [2]
            """,
        "exercises/tax/exercise.yaml": "title: Tax\npackage: shop\nlimits: {seconds: 0.3}\n",
        "exercises/tax/test_hidden.py": """
            import pytest
            from shop.money import tax


            @pytest.mark.parametrize(("net", "gross"), [(4, 5), (10, 12.5)])
            def test_tax(net, gross):
                assert tax.with_tax(net) == gross
            """,
        "solutions/cart/mistakes.yaml": """
            - id: dearest
              message: That is the dearest item.
              edits: [{replace: "sum(cart.prices)", with: "max(cart.prices) + 0.0", file: shop/cart.py}]
            """,
        "solutions/tax/alternatives/once/shop/money/tax.py": TAX.replace(
            "amount + amount * RATE", "amount * (1 + RATE)"
        ),
    }
    return write(folder, files | (extra or {}))


# A namespace package, whose reference has a module that students don't get.
SHAPES = {
    "exercises/shapes/exercise.yaml": "title: Shapes\npackage: geometry\n",
    "exercises/shapes/geometry/square.py": "def area(side):\n    raise NotImplementedError\n",
    "exercises/shapes/geometry/circle.py": "def girth(radius):\n    raise NotImplementedError\n",
    "exercises/shapes/expected.py": "NINE = 9\n",
    "exercises/shapes/test_hidden.py": """
        from expected import NINE
        from geometry import circle
        from geometry.square import *


        def test_area():
            assert area(3) == NINE


        def test_girth():
            assert circle.girth(1) == 6.28
        """,
    "solutions/shapes/geometry/square.py": AREA,
    "solutions/shapes/geometry/units.py": UNITS,
    "solutions/shapes/geometry/circle.py": "def girth(radius):\n    return 6.28 * radius\n",
}

# A finished project, for `new --from`.
PROJECT = {
    "pyproject.toml": '[project]\nname = "my-stack"\nversion = "1.2"\n',
    "src/stack/__init__.py": """
        "Stacks."
        from importlib.metadata import version
        from math import floor

        from .core import top, top_of_file

        "Not the docstring."
        __version__ = version("my-stack")
        __all__ = ["floor", "top", "top_of_file"]
        os = None
        """,
    "src/stack/core.py": '''
        def top(items):
            """The last item."""
            # It is at the end.
            return items[-1] if len(items) > 0 else None


        def top_of_file(path):
            with open(path) as file:
                return top(file.read().split())
        ''',
    "src/stack/given.txt": "a b",
    "src/stack/tests/__init__.py": "",
    "src/stack/tests/helpers.py": "def same(one, other):\n    assert one == other\n",
    "src/stack/tests/conftest.py": "import pytest\n\n@pytest.fixture\ndef items(items):\n    return [*items, 3]\n",
    "src/stack/tests/test_core.py": """
        import os
        from pathlib import Path

        import stack
        from .. import *
        from .helpers import same


        def test_top(items):
            same(top(items), 3)
            same(top([7, 8]), floor(8.5))
            assert (stack.__version__, stack.__doc__, len(stack.__all__)) == ("1.2", "Stacks.", 3)


        def test_files():
            assert [top_of_file(each) for each in (Path(__file__).parent / "samples").glob("*.txt")] == ["d"]
            assert top_of_file(os.path.join(os.path.dirname(stack.__file__), "given.txt")) == "b"
            assert top_of_file("tests/data/words.txt") == Path("tests/data/words.txt").read_text()[-1]
        """,
    "src/stack/tests/samples/one.txt": "c d",
    "tests/data/words.txt": "e f",
    "notes/answers.txt": "secret",
    "conftest.py": "import pytest\n\n@pytest.fixture\ndef items():\n    return [1, 2]\n",
    "tests/test_style.py": "def test_nothing():\n    pass\n",
}
