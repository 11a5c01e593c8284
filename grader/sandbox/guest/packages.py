"""Runs a student's package in the child. It has no main module: its globals go by dotted names, as `shop.cart.Cart`."""

import importlib.machinery
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType, SimpleNamespace
from typing import Any

from grader.sandbox.guest.importing import StudentImporter
from grader.sandbox.protocol.messages import Load


class PackageImporter(StudentImporter):
    """Imports those modules of the package that the checks import, in their order, as Python would."""

    def __init__(self, load: Load, announce: Callable[[str, int], None]) -> None:
        super().__init__(load, announce)
        self._packages.update(load.packages)
        self._allowed.update(load.packages)
        self._folder = os.getcwd()

    def load_main(self) -> ModuleType:
        """Run the modules, and return what stands for them all."""
        sys.meta_path.insert(0, self)
        own = {*self._load.modules, *self._packages}
        for dotted in self._load.wanted:
            module, _, name = dotted.rpartition(".")
            if module in own:
                with suppress(Exception):  # the checks that need it will say what is missing
                    __import__(module, fromlist=[name])
        self._announce = None
        first = [module for dotted in self._load.wanted for module in (dotted.rpartition(".")[0], dotted)]
        return _all_globals([name for name in dict.fromkeys([*first, *sorted(own)]) if name in own])

    def _set_up(self, module: ModuleType, name: str) -> None:
        super()._set_up(module, name)
        path = self._path(name)
        if name in self._packages:
            module.__path__ = [os.path.dirname(path)]
        module.__file__ = path

    def _path(self, name: str) -> str:
        """Where the module would lie. The package's data files really do."""
        return os.path.join(self._folder, *name.split(".")) + ("/__init__.py" if name in self._packages else ".py")

    def find_spec(self, name: str, *_: Any) -> importlib.machinery.ModuleSpec | None:
        """Claim the student's modules, with the place that `importlib.resources` and `pkgutil` ask for."""
        if spec := super().find_spec(name):
            spec.origin = self._path(name)
        return spec

    def find_distributions(self, context: Any) -> Any:
        """The metadata that the course keeps beside the package, for `importlib.metadata`."""
        from importlib.metadata import DistributionFinder, MetadataPathFinder

        return MetadataPathFinder().find_distributions(
            DistributionFinder.Context(name=context.name, path=[self._folder])
        )

    def get_resource_reader(self, name: str) -> object:
        """The package's data files, for `importlib.resources`."""
        from importlib.resources.readers import FileReader

        return FileReader(SimpleNamespace(path=self._path(name)))  # type: ignore[arg-type]

    def get_data(self, path: str) -> bytes:
        """A data file's content, for `pkgutil.get_data`."""
        with open(path, "rb") as file:
            return file.read()


def _all_globals(modules: list[str]) -> ModuleType:
    """One module whose attributes are those of all these, under their dotted names."""

    def place(dotted: str) -> tuple[ModuleType, str]:
        module, _, name = dotted.rpartition(".")
        if module not in modules or module not in sys.modules:
            raise AttributeError(dotted)
        return sys.modules[module], name

    class AllGlobals(ModuleType):
        def __getattr__(self, dotted: str) -> Any:
            return getattr(*place(dotted))

        def __setattr__(self, dotted: str, value: Any) -> None:
            setattr(*place(dotted), value)

        def __delattr__(self, dotted: str) -> None:
            delattr(*place(dotted))

        @property
        def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
            spaces = {module: getattr(sys.modules.get(module), "__dict__", {}) for module in modules}
            return {
                f"{module}.{name}": value
                for module, space in spaces.items()
                for name, value in space.items()
                if name[:2] != "__"
            }

    return AllGlobals("")
