# mypy: ignore-errors
# (numba's extension API has no types.)
"""What gridkit adds to numba. None of it changes how other code compiles.

numba's general `max`, `sum` and the like allocate, which makes `q[state].max()` fifteen times
slower than a loop. In rules, they are swapped for plain loops that give numpy's very bits.
"""

import numpy as np
from numba import types
from numba.core import cgutils, ir, ir_utils
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import IRProcessing
from numba.extending import intrinsic, overload, register_jitable
from numba.np.arrayobj import populate_array

from gridkit.jit import hints

INLINED = {"forceinline": True, "error_model": "numpy"}


@intrinsic
def _with_shape(typing_context, array, shape):
    def generate(context, builder, signature, arguments):
        old = context.make_array(array)(context, builder, arguments[0])
        new = context.make_array(array)(context, builder)
        sizes = cgutils.unpack_tuple(builder, arguments[1])
        strides = [context.get_constant(types.intp, context.get_abi_sizeof(old.data.type.pointee))]
        for size in reversed(sizes[1:]):
            strides.insert(0, builder.mul(strides[0], size))
        populate_array(new, old.data, sizes, strides, strides[-1], old.meminfo, old.parent)
        if context.enable_nrt:
            context.nrt.incref(builder, array, new._getvalue())
        return new._getvalue()

    return array(array, types.UniTuple(types.intp, array.ndim)), generate


REPLACEMENTS = {hints.with_shape: _with_shape, hints.signed: np.int64}


def _max(row):
    best = row[0]
    for k in range(1, len(row)):
        best = row[k] if row[k] > best else best
    return best


def _min(row):
    best = row[0]
    for k in range(1, len(row)):
        best = row[k] if row[k] < best else best
    return best


def _argmax(row):
    best, place = row[0], 0
    for k in range(1, len(row)):
        place = k if row[k] > best else place
        best = row[k] if row[k] > best else best
    return place


@register_jitable(**INLINED)
def _sum(row):
    # numpy adds eight lanes side by side, then the rest in turn. (Past 128 items it also halves.)
    total, whole = row.dtype.type(0) + 0, len(row) - len(row) % 8
    if whole:
        a, b, c, d, e, f, g, h = row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]
        for k in range(8, whole, 8):
            a, b, c, d = a + row[k], b + row[k + 1], c + row[k + 2], d + row[k + 3]
            e, f, g, h = e + row[k + 4], f + row[k + 5], g + row[k + 6], h + row[k + 7]
        total += ((a + b) + (c + d)) + ((e + f) + (g + h))
    for k in range(whole, len(row)):
        total += row[k]
    return total


def _mean(row):
    return _sum(row) / len(row)


def _stand_in(name, for_rows):
    """A function for `x.name()` that takes the short way when x is a row of float64 or int64."""

    def reduce(value):
        raise NotImplementedError("only compiled code calls this")

    general = getattr(np, name)

    @overload(reduce, jit_options=INLINED | {"boundscheck": True})
    def choose(value):
        is_row = isinstance(value, types.Array) and value.ndim == 1
        if is_row and value.dtype in (types.float64, types.int64):
            return lambda value: short(value)
        return lambda value: general(value)

    short = register_jitable(**INLINED, boundscheck=True)(for_rows)
    return reduce


_LOOPS = {"max": _max, "min": _min, "argmax": _argmax, "sum": lambda row: _sum(row), "mean": _mean}
_STAND_INS = {name: _stand_in(name, loop) for name, loop in _LOOPS.items()}


@register_pass(mutates_CFG=False, analysis_only=False)
class _SwapReductions(FunctionPass):
    _name = "gridkit_swap_reductions"

    def __init__(self):
        FunctionPass.__init__(self)

    def run_pass(self, state):
        function = state.func_ir
        for block in function.blocks.values():
            for call in list(block.find_exprs("call")):
                name, operands = _reduction(function, call)
                if name in _STAND_INS and len(operands) == 1 and not (call.kws or call.vararg):
                    call.func = block.scope.redefine("$reduce", call.loc)
                    call.args = operands
                    stand_in = ir.Global(name, _STAND_INS[name], call.loc)
                    block.prepend(ir.Assign(stand_in, call.func, call.loc))
        function._definitions = ir_utils.build_definitions(function.blocks)
        return True


def _reduction(function, call):
    """("max", [x]) for both `x.max()` and `np.max(x)`."""
    callee = ir_utils.guard(ir_utils.get_definition, function, call.func)
    if not (isinstance(callee, ir.Expr) and callee.op == "getattr"):
        return None, []
    owner = ir_utils.guard(ir_utils.get_definition, function, callee.value)
    if isinstance(owner, ir.Global | ir.FreeVar) and owner.value is np:
        return callee.attr.replace("amax", "max"), call.args
    return callee.attr, [callee.value, *call.args]


class Pipeline(CompilerBase):
    def define_pipelines(self):
        if self.state.flags.forceinline:
            # A helper is optimised only inside its caller, where sizes are known. Optimised alone,
            # its loops would be laid out for any size, and LLVM would not revisit them.
            name = self.state.func_id.func_qualname
            self.state.library = self.state.targetctx.codegen().create_library(name)
            self.state.library._optimize_final_module = lambda: None
        passes = DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_SwapReductions, IRProcessing)
        passes.finalize()
        return [passes]
