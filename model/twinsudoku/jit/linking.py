"""Optimises each kernel once.

Left alone, Numba optimises each function three times and turns it into machine code, and then does
so again for its copy in every caller. Here a function that only kernels call stays raw LLVM code.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class Part(_Library):
    """The code of a function that only kernels call."""

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> Any:
        """Numba would note the function's Python environment in machine code, which it lacks."""
        return SimpleNamespace(set_env=lambda *_: None)


class Whole(_Library):
    """The code of a kernel, with all that it calls."""

    def finalize(self) -> None:
        self._exported = {each.name for each in self.get_defined_functions()}
        for library in self._linking_libraries:  # callers first, and the list grows on the way
            if isinstance(library, Part):
                self._linking_libraries += dict.fromkeys(library._linking_libraries)
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.name not in self._exported:
                function.linkage = "internal"
        # Our loops are short, or vectors already. LLVM's own vectors only make them slower.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)
