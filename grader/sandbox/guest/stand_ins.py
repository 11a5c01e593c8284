"""Stand-ins for the libraries that only show things, so that code which calls them runs without them."""

from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any, NoReturn, Self

from grader.capturing import capture_output

COLAB = "google"
SHOWING = {
    *(COLAB, "IPython", "ipywidgets", "tqdm", "tabulate", "termcolor", "colorama"),
    *("matplotlib", "mpl_toolkits", "pylab", "matplotlib_inline", "seaborn", "plotly", "bokeh", "altair"),
}
# What `from IPython.display import *` and its like bring, as far as students use it.
_EXPORTED = {
    "IPython": "display display_html display_latex display_markdown clear_output HTML Image Latex Markdown Math",
    "ipywidgets": "interact interactive fixed IntSlider FloatSlider",
    "tqdm": "tqdm trange tqdm_notebook tnrange",
    **dict.fromkeys(
        ("matplotlib", "pylab"),
        "figure subplot subplots plot scatter bar hist imshow quiver axis grid legend title xlabel ylabel show",
    ),
}


class DoesNothing:
    """Takes any call, attribute or index, and does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return _WORKING.get(name, self)

    def __call__(self, *args: Any, **_: Any) -> Any:
        is_decorator = len(args) == 1 and isinstance(args[0], FunctionType)
        return args[0] if is_decorator else self

    def __getitem__(self, _: object) -> Self:
        return self

    def __setitem__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator[Self]:
        return iter((self, self))  # for `fig, ax = plt.subplots()`

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def __add__(self, other: object) -> object:
        return other if isinstance(other, str) else NotImplemented  # for `Fore.RED + "text"`

    __radd__ = __add__

    def __repr__(self) -> str:
        return "<not shown>"


class ProgressBar(DoesNothing):
    """Stands in for `tqdm`'s bar, whose loop must still run."""

    def __init__(self, iterable: Any = None, *_: Any, total: float | None = None, **__: Any) -> None:
        self.iterable = iterable
        self.total = total
        self.n: float = 0

    def __iter__(self) -> Iterator[Any]:
        for item in self.iterable:
            yield item
            self.n += 1

    def __len__(self) -> int:
        return len(self.iterable) if self.total is None else int(self.total)

    def __bool__(self) -> bool:
        return True

    def update(self, n: float = 1) -> None:
        self.n += n


class _Tqdm(DoesNothing):
    """Both the module `tqdm` and its class."""

    def __call__(self, *args: Any, **kwargs: Any) -> ProgressBar:
        return ProgressBar(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return print if name == "write" else super().__getattr__(name)


class Unavailable:
    """A library that the course doesn't offer, imported inside a function. Only using it is an error."""

    def __init__(self, error: ModuleNotFoundError) -> None:
        self.__error = error

    def __getattr__(self, name: str) -> Self:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *_: Any, **__: Any) -> NoReturn:
        raise self.__error.with_traceback(None)

    __bool__ = __float__ = __index__ = __iter__ = __getitem__ = __array__ = __call__
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __call__
    __lt__ = __le__ = __gt__ = __ge__ = __call__


def display(*_: Any, display_id: object = None, **__: Any) -> DoesNothing | None:
    """Stand in for IPython's `display`."""
    return DoesNothing() if display_id else None


def get_ipython() -> DoesNothing:
    """Stand in for IPython's shell."""
    return DoesNothing()


def _trange(*args: int, **_: Any) -> ProgressBar:
    return ProgressBar(range(*args))


def _tenumerate(iterable: Iterable[Any], start: int = 0, **_: Any) -> Iterator[tuple[int, Any]]:
    return enumerate(iterable, start)


def _color_palette(palette: object = None, n_colors: int = 10, **_: Any) -> list[str]:
    return [f"C{number}" for number in range(n_colors)]  # matplotlib may be given these


_WORKING: dict[str, Any] = {
    **dict.fromkeys(("tqdm", "tqdm_notebook"), _Tqdm()),
    **dict.fromkeys(("trange", "tnrange"), _trange),
    "capture_output": capture_output,
    "tenumerate": _tenumerate,
    "color_palette": _color_palette,
}


def stand_in_for(library: str) -> DoesNothing:
    """The stand-in for one of the libraries in SHOWING."""
    module = _Tqdm() if library == "tqdm" else DoesNothing()
    vars(module)["__all__"] = _EXPORTED.get(library, "").split()
    return module
