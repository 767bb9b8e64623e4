# mypy: ignore-errors
# (numba's compiler has no types.)
"""How numba compiles gridkit's functions. None of this changes how other code compiles."""

from llvmlite import binding, ir
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.datamodel.models import TupleModel
from numba.core.untyped_passes import IRProcessing
from numba.extending import register_model

from gridkit.jit.reductions import SwapReductions


@register_model(types.NamedTuple)
def _model_of_named_tuple(manager, kind):
    ours = kind.instance_class.__module__.startswith("gridkit.")
    return (_WholeTupleModel if ours else TupleModel)(manager, kind)


class _WholeTupleModel(TupleModel):
    """numba takes a tuple apart to pass it, which for an Agent is a hundred pieces at each call."""

    def get_argument_type(self):
        return self.get_value_type()

    def as_argument(self, builder, value):
        return value

    def from_argument(self, builder, value):
        return value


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


@register_pass(mutates_CFG=False, analysis_only=False)
class _GiveLineNumbers(FunctionPass):
    """A value that is held across a branch has no line, and numba's array arithmetic needs one."""

    _name = "gridkit_give_line_numbers"

    def __init__(self):
        FunctionPass.__init__(self)

    def run_pass(self, state):
        for block in state.func_ir.blocks.values():
            for variable in (each for line in block.body for each in line.list_vars()):
                if variable.loc.line < 0:
                    variable.loc = state.func_ir.loc
        return True


class Pipeline(CompilerBase):
    def define_pipelines(self):
        if self.state.flags.forceinline:
            name = self.state.func_id.func_qualname
            self.state.library = _HelperLibrary(self.state.targetctx.codegen(), name)
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(SwapReductions, IRProcessing)
        passes.add_pass_after(_GiveLineNumbers, IRProcessing)
        passes.finalize()
        return [passes]
