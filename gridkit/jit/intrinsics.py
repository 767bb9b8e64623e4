# mypy: ignore-errors
# (numba's extension API has no types.)
"""The compiled form of each function in `hints.py`."""

import ctypes

import numpy as np
from llvmlite import ir
from numba import from_dtype, types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    models,
    overload,
    overload_attribute,
    register_model,
    typeof_impl,
)
from numba.np.arrayobj import populate_array

from gridkit.jit import hints, lanes


class _RecordType(types.Record):
    """numba copies its own records whenever a tuple is stored. This kind is always a pointer."""


@register_model(_RecordType)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager, kind):
        super().__init__(manager, kind, ir.ArrayType(ir.IntType(8), kind.size).as_pointer())


@typeof_impl.register(hints.Record)
def _type_of_record(value, context):
    fields = [
        (name, {"type": from_dtype(np.dtype(kind)), "offset": getattr(type(value), name).offset})
        for name, kind in value._fields_
    ]
    return _RecordType(fields, ctypes.sizeof(value), aligned=True)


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


def _without_owner(context, builder, kind, value):
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    for place, item in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        part = _without_owner(context, builder, item, builder.extract_value(value, place))
        value = builder.insert_value(value, part, place)
    return value


@intrinsic
def _borrowed(typing_context, arrays):
    def generate(context, builder, signature, arguments):
        result = _without_owner(context, builder, arrays, arguments[0])
        if context.enable_nrt:  # for what is not an array, such as text
            context.nrt.incref(builder, arrays, result)
        return result

    return arrays(arrays), generate


@intrinsic
def _nonnegative(typing_context, index):
    def generate(context, builder, signature, arguments):
        return builder.and_(arguments[0], arguments[0].type(2**32 - 1))

    return types.intp(types.intp), generate


@intrinsic
def _below(typing_context, index, limit):
    def generate(context, builder, signature, arguments):
        builder.assume(builder.icmp_unsigned("<", *arguments))
        builder.assume(builder.icmp_signed("<", *arguments))
        builder.assume(builder.icmp_signed(">=", arguments[0], arguments[0].type(0)))
        return arguments[0]

    return types.intp(types.intp, types.intp), generate


def _expecting(truth):
    def generate(context, builder, signature, arguments):
        bit = ir.IntType(1)
        kind = ir.FunctionType(bit, [bit, bit])
        expect = cgutils.get_or_insert_function(builder.module, kind, "llvm.expect.i1")
        return builder.call(expect, [arguments[0], bit(truth)])

    return intrinsic(lambda typing_context, condition: (types.boolean(types.boolean), generate))


@intrinsic
def _held(typing_context, record):
    def generate(context, builder, signature, arguments):
        copy = cgutils.alloca_once(builder, arguments[0].type.pointee)
        copy.align = 8
        cgutils.raw_memcpy(builder, copy, arguments[0], cgutils.intp_t(record.size), 1)
        return copy

    return record(record), generate


@intrinsic
def _put_back(typing_context, record, held):
    def generate(context, builder, signature, arguments):
        cgutils.raw_memcpy(builder, *arguments, cgutils.intp_t(record.size), 1)
        return context.get_dummy_value()

    return types.none(record, held), generate


def _shuffled(builder, vector, order):
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), 4)(order))


@intrinsic
def _ties_of_four(typing_context, a, b, c, d):
    def generate(context, builder, signature, arguments):
        vector = ir.Constant(ir.VectorType(ir.DoubleType(), 4), None)
        for place, number in enumerate(arguments):
            vector = builder.insert_element(vector, number, ir.IntType(32)(place))
        best = vector
        for order in [2, 3, 0, 1], [1, 0, 3, 2]:
            other = _shuffled(builder, best, order)
            best = builder.select(builder.fcmp_ordered(">", best, other), best, other)
        tied = builder.fcmp_unordered(">=", vector, _shuffled(builder, best, [0, 0, 0, 0]))
        return builder.zext(builder.bitcast(tied, ir.IntType(4)), ir.IntType(64))

    return types.int64(*[types.float64] * 4), generate


@overload_attribute(types.BaseNamedTuple, "temperature", inline="always")
def _temperature(agent):
    """numba does not see a NamedTuple's properties, and `Agent` has this one."""
    if "temperature" in agent.fields:  # this hides a field of that name in any other NamedTuple
        place = agent.fields.index("temperature")
        return lambda agent: agent[place]
    own = getattr(agent.instance_class, "temperature", None)
    return (lambda agent: agent.levels.temperature) if isinstance(own, property) else None


@overload(float)
def _float_of_bool(value):
    """numba lacks this one, and `float(a == b)` is how a share is counted."""
    return (lambda value: 1.0 * value) if isinstance(value, types.Boolean) else None


REPLACEMENTS = {
    hints.with_shape: _with_shape,
    hints.borrowed: _borrowed,
    hints.signed: np.int64,
    hints.nonnegative: _nonnegative,
    hints.below: _below,
    hints.rarely: _expecting(False),
    hints.usually: _expecting(True),
    hints.held: _held,
    hints.put_back: _put_back,
    hints.lanes: lanes.load,
    hints.largest: lanes.largest,
    hints.ties_of_four: _ties_of_four,
}
