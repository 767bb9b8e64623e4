# mypy: ignore-errors
# (numba's extension API has no types.)
"""A row's `max`, `argmax`, `sum` and the like, as plain loops.

numba's general `max`, `sum` and the like allocate, which makes `q[state].max()` fifteen times
slower than a loop. In rules, they are swapped for plain loops that give numpy's very bits.
"""

import numpy as np
from numba import types
from numba.core import ir, ir_utils
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.extending import overload, register_jitable

from gridkit.jit import hints
from gridkit.jit.inlining import Inlining
from gridkit.jit.intrinsics import REPLACEMENTS

INLINED = {"forceinline": True, "error_model": "numpy", "pipeline_class": Inlining}
INLINED |= {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
rarely = REPLACEMENTS[hints.rarely]


@register_jitable(**INLINED)
def _has_nan(row):
    """numpy's extremes are NaN if any item is. Looking apart keeps that off the common path."""
    found = False
    for k in range(len(row)):
        found |= row[k] != row[k]
    return found


@register_jitable(**INLINED)
def _first_nan(row):
    k = 0
    while row[k] == row[k]:
        k += 1
    return k


def _max(row):
    best = row[0]
    for k in range(1, len(row)):
        best = row[k] if row[k] > best else best
    return row[_first_nan(row)] if rarely(_has_nan(row)) else best


def _min(row):
    best = row[0]
    for k in range(1, len(row)):
        best = row[k] if row[k] < best else best
    return row[_first_nan(row)] if rarely(_has_nan(row)) else best


def _argmax(row):
    best, place = row[0], 0
    for k in range(1, len(row)):
        place = k if row[k] > best else place
        best = row[k] if row[k] > best else best
    return _first_nan(row) if rarely(_has_nan(row)) else place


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
class SwapReductions(FunctionPass):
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
