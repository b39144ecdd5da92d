"""A Numba type for 16 floats that move together, so that kernels are sure to be vectorised.

LLVM maps it onto whatever registers the CPU has. NumPy has no bfloat16, so a uint16 array stands
for one here: `load` widens it and `store` rounds to it, and one kernel serves both precisions.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import StarArgTuple
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from graftmt.model.kernels import LANES

# Without reference counts, slicing an array costs nothing and threads do not contend for them.
inner = numba.njit(_nrt=False, error_model="numpy", forceinline=True)
kernel = numba.njit(parallel=True, cache=True, error_model="numpy")

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_WORDS = ir.VectorType(ir.IntType(32), LANES)
_HALVES = ir.VectorType(ir.IntType(16), LANES)
_LANE_NUMBERS = ir.Constant(_WORDS, list(range(LANES)))


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _FLOATS)


_lanes = Lanes()


def _words(value: int) -> ir.Constant:
    return ir.Constant(_WORDS, [value] * LANES)


def _spread(builder: Any, value: Any, vector: ir.VectorType) -> Any:
    blank = ir.Constant(vector, ir.Undefined)
    return builder.shuffle_vector(builder.insert_element(blank, value, ir.IntType(32)(0)), blank, _words(0))


def _convert(context: Any, builder: Any, value: Any, kind: Any, wanted: Any = _lanes) -> Any:
    """Numba's cast, and a number may stand for lanes that all hold it."""
    if wanted != _lanes or kind == _lanes:
        return context.cast(builder, value, kind, wanted)
    return _spread(builder, context.cast(builder, value, kind, types.float32), _FLOATS)


def _call(builder: Any, name: str, result: ir.Type, *args: Any) -> Any:
    signature = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}f32")
    return builder.call(function, args, fastmath=("reassoc", "nsz"))


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    """Let `function` combine lanes with lanes or with a number."""

    @type_callable(function)
    def infer(context: Any) -> Callable[..., Any]:
        return lambda left, right: _lanes if _lanes in (left, right) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = (_convert(context, builder, *arg) for arg in zip(args, signature.args, strict=True))
        return getattr(builder, instruction)(left, right, flags=("contract",))

    for kinds in ((Lanes, Lanes), (Lanes, types.Number), (types.Number, Lanes)):
        lower_builtin(function, *kinds)(emit)


_define_operator(operator.add, "fadd")
_define_operator(operator.iadd, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")


def _primitive(result: Any, *kinds: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn a function that emits LLVM code into one that kernels can call, with fixed argument types."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, args[0]), signature.args[0], kinds, strict=True)
            return emit(builder, *(_convert(context, builder, *arg) for arg in given))

        return intrinsic(lambda typing, *args: (result(StarArgTuple.from_types(args)), generate))

    return define


@_primitive(_lanes, _lanes)
def full(builder: Any, value: Any) -> Any:
    return value


@_primitive(_lanes, _lanes, _lanes)
def maximum(builder: Any, left: Any, right: Any) -> Any:
    """The larger of each two lanes, or `right` where either is NaN."""
    return builder.select(builder.fcmp_ordered(">", left, right), left, right)


@_primitive(types.float32, _lanes)
def total(builder: Any, values: Any) -> Any:
    return _call(builder, "vector.reduce.fadd", ir.FloatType(), ir.FloatType()(0), values)


@_primitive(types.float32, _lanes)
def largest(builder: Any, values: Any) -> Any:
    return _call(builder, "vector.reduce.fmax", ir.FloatType(), values)


@_primitive(_lanes, types.int32, _lanes, _lanes)
def first(builder: Any, count: Any, values: Any, others: Any) -> Any:
    """The first `count` lanes of `values`, and the rest of `others`."""
    wanted = builder.icmp_signed("<", _LANE_NUMBERS, _spread(builder, count, _WORDS))
    return builder.select(wanted, values, others)


@_primitive(_lanes, _lanes, _lanes)
def where_positive(builder: Any, test: Any, values: Any) -> Any:
    zeros = ir.Constant(_FLOATS, None)
    return builder.select(builder.fcmp_ordered(">", test, zeros), values, zeros)


@_primitive(_lanes, types.uint32, types.uint32)
def uniform(builder: Any, seed: Any, position: Any) -> Any:
    """Draws from [0, 1) that depend only on the seed and the position, so a backward pass can repeat them."""
    bits = builder.add(_spread(builder, position, _WORDS), _LANE_NUMBERS)
    bits = builder.add(builder.mul(bits, _words(0x9E3779B1)), _spread(builder, seed, _WORDS))
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):  # MurmurHash3's finaliser
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, _words(shift))), _words(factor))
    draws = builder.sitofp(builder.lshr(bits, _words(8)), _FLOATS)
    return builder.fmul(draws, ir.Constant(_FLOATS, [2.0**-24] * LANES))


@_primitive(_lanes, _lanes)
def _rounded(builder: Any, values: Any) -> Any:
    return _call(builder, "rint", _FLOATS, values)


@_primitive(_lanes, _lanes)
def _power_of_two(builder: Any, exponents: Any) -> Any:
    biased = builder.add(builder.fptosi(exponents, _WORDS), _words(127))
    return builder.bitcast(builder.shl(biased, _words(23)), _FLOATS)


@inner
def exp(values: Any) -> Any:
    """e to the power of values that are at most 0. The floor keeps slow subnormal numbers out of gradients."""
    values = maximum(-50, values)
    twos = _rounded(values * 1.4426950408889634)
    x = values - twos * 0.6931471805599453
    series = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    return series * _power_of_two(twos)


def _address(context: Any, builder: Any, signature: Any, args: Any, vector: ir.VectorType) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    row, column = (context.cast(builder, args[i], signature.args[i], types.intp) for i in (1, 2))
    start = builder.bitcast(matrix.data, ir.IntType(8).as_pointer())
    start = builder.gep(start, [builder.mul(row, builder.extract_value(matrix.strides, 0))])
    start = builder.gep(builder.bitcast(start, vector.element.as_pointer()), [column])
    return builder.bitcast(start, vector.as_pointer())


@intrinsic
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """`matrix[row, column : column + LANES]`, unchecked. Columns must be adjacent in memory."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if matrix.dtype == types.float32:
            return builder.load(_address(context, builder, signature, args, _FLOATS), align=4)
        halves = builder.load(_address(context, builder, signature, args, _HALVES), align=2)
        return builder.bitcast(builder.shl(builder.zext(halves, _WORDS), _words(16)), _FLOATS)

    return _lanes(matrix, row, column), generate


@intrinsic
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    """The reverse of `load`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        if matrix.dtype == types.float32:
            builder.store(args[3], _address(context, builder, signature, args, _FLOATS), align=4)
            return
        bits = builder.add(builder.bitcast(args[3], _WORDS), _words(0x8000))  # round to nearest
        halves = builder.trunc(builder.lshr(bits, _words(16)), _HALVES)
        builder.store(halves, _address(context, builder, signature, args, _HALVES), align=2)

    return types.none(matrix, row, column, values), generate


@intrinsic
def transpose(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Transpose in place the fp32 square of LANES rows that starts at `matrix[row, column]`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        rows = (builder.add(args[1], args[1].type(offset)) for offset in range(LANES))
        places = [_address(context, builder, signature, (args[0], row, args[2]), _FLOATS) for row in rows]
        vectors, half = [builder.load(place, align=4) for place in places], LANES // 2
        riffles = [ir.Constant(_WORDS, [start + i // 2 + i % 2 * LANES for i in range(LANES)]) for start in (0, half)]
        for _ in range(4):  # log2(LANES) perfect shuffles make a transposition
            vectors = [builder.shuffle_vector(*vectors[i::half], riffle) for i in range(half) for riffle in riffles]
        for vector, place in zip(vectors, places, strict=True):
            builder.store(vector, place, align=4)

    return types.none(matrix, row, column), generate


@inner
def accumulate(matrix: Any, row: int, column: int, values: Any) -> None:
    store(matrix, row, column, load(matrix, row, column) + values)


@inner
def share(count: int, part: int, parts: int) -> range:
    """The items, out of `count`, that one of several threads takes."""
    return range(count * part // parts, count * (part + 1) // parts)
