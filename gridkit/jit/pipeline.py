# mypy: ignore-errors
# (numba's compiler has no types.)
"""How numba compiles gridkit's functions. None of this changes how other code compiles."""

from numba import types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.datamodel.models import TupleModel
from numba.core.untyped_passes import IRProcessing
from numba.extending import register_model

from gridkit.jit.inlining import Inlining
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


class Pipeline(Inlining):
    def define_pipelines(self):
        (passes,) = super().define_pipelines()
        passes.add_pass_after(SwapReductions, IRProcessing)
        passes.add_pass_after(_GiveLineNumbers, IRProcessing)
        passes.finalize()
        return [passes]
