# mypy: ignore-errors
# (numba's compiler has no types.)
"""Helpers that are optimised only inside their callers, where the sizes are known."""

from llvmlite import binding, ir
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class Inlining(Compiler):
    def define_pipelines(self):
        if self.state.flags.forceinline:
            name = self.state.func_id.func_qualname
            self.state.library = _HelperLibrary(self.state.targetctx.codegen(), name)
        return super().define_pipelines()


class _HelperLibrary(JITCodeLibrary):
    """A function that is only ever inlined, so it needs no machine code of its own.

    Optimised alone, its loops would be laid out for any size, and LLVM would not revisit them.
    """

    def add_ir_module(self, module):
        # Unless a tuple is known to be whole, LLVM may "freeze" it, which hides the sizes in it.
        for function in module.functions:
            for argument in function.args:
                if isinstance(argument.type, ir.Aggregate):
                    argument.add_attribute("noundef")
        super().add_ir_module(module)

    def _optimize_final_module(self):
        pass

    def _finalize_final_module(self):
        self._finalize_dynamic_globals()
        self._finalized = True
        whole = self._get_module_for_linking()
        # numba will still write to the variable through which the function reaches Python.
        kept = [str(each) for each in whole.global_variables if "NumbaEnv" in each.name]
        self._final_module = binding.parse_assembly("\n".join(kept))
        self._final_module.triple = whole.triple
        super()._finalize_final_module()
