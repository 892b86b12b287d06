"""A Numba type that holds one float64 for each row of a tile, in vector registers.

Numba's automatic vectoriser handles neither `pow` nor sums kept in registers across loops. With
this type a kernel is written for one row and runs on `WIDTH` rows at once. Arithmetic takes
lanes or plain numbers, and a comparison gives 1.0 or 0.0 in each lane.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from softclust.algorithms.jit import emit_prefetch, kernel

WIDTH = 32 if binding.get_host_cpu_features().get("avx512f") else 16  # four x86 registers
Lanes = Any  # how the type is annotated

_FLOATS = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_MANTISSA_BITS = 52


class _LanesType(types.Type):
    """Numba's name for the type."""


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def _as_lanes(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _define(function: Any, arity: int, emit: Callable[..., Any], result: Any = _LANES) -> Any:
    """Teach Numba `function` on lanes; `emit(builder, *vectors)` writes its instructions."""

    def typer(a: Any, b: Any = None, c: Any = None) -> Any:
        ours = _LANES in (a, b, c) or function.__module__ == __name__
        return result if ours else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_as_lanes(context, builder, *pair) for pair in pairs))

    type_callable(function)(lambda _: typer)
    if function.__module__ == __name__:
        lower_builtin(function, *[types.Any] * arity)(lower)
    else:
        for pair in (_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES):
            lower_builtin(function, *pair)(lower)
    return function


def _primitive(arity: int, emit: Callable[..., Any], result: Any = _LANES) -> Any:
    def only_in_kernels(*_: Any) -> None:
        raise TypeError("Lanes exist only inside compiled kernels.")

    return _define(only_in_kernels, arity, emit, result)


def _llvm(builder: Any, name: str, returns: Any, *values: Any, **options: Any) -> Any:
    kind = ir.FunctionType(returns, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, values, **options)


def _arithmetic(name: str) -> Callable[..., Any]:
    return lambda builder, a, b: getattr(builder, name)(a, b, flags=("contract",))


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, a, b: builder.select(
        builder.fcmp_ordered(sign, a, b), _FLOATS(1.0), _FLOATS(0.0)
    )


for _name, _instruction in ("add", "fadd"), ("sub", "fsub"), ("mul", "fmul"), ("truediv", "fdiv"):
    _define(getattr(operator, _name), 2, _arithmetic(_instruction))
    _define(getattr(operator, "i" + _name), 2, _arithmetic(_instruction))
_define(operator.eq, 2, _comparison("=="))
_define(operator.gt, 2, _comparison(">"))

splat = _primitive(1, lambda builder, a: a)
least = _primitive(2, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
most = _primitive(2, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
where = _primitive(
    3,
    lambda builder, test, a, b: builder.select(
        builder.fcmp_ordered("!=", test, _FLOATS(0.0)), a, b
    ),
)
total = _primitive(
    1,
    lambda builder, a: _llvm(
        builder,
        "vector.reduce.fadd",
        ir.DoubleType(),
        ir.DoubleType()(-0.0),
        a,
        fastmath=("reassoc",),
    ),
    types.float64,
)
largest = _primitive(
    1, lambda builder, a: _llvm(builder, "vector.reduce.fmax", ir.DoubleType(), a), types.float64
)
_rounded = _primitive(1, lambda builder, a: _llvm(builder, "rint", _FLOATS, a))
# A float's bit pattern moved down to, or up from, its exponent field.
_shift_down = _primitive(
    1,
    lambda ll, a: ll.bitcast(
        ll.or_(ll.lshr(ll.bitcast(a, _BITS), _BITS(_MANTISSA_BITS)), _BITS(0x433 << 52)), _FLOATS
    ),
)
_shift_up = _primitive(
    1, lambda ll, a: ll.bitcast(ll.shl(ll.bitcast(a, _BITS), _BITS(_MANTISSA_BITS)), _FLOATS)
)


def load(array: Any, index: Any) -> Lanes:
    """`array[index]` of a C-ordered array whose last axis has `WIDTH` values."""


def store(array: Any, index: Any, values: Lanes) -> None:
    """`array[index] = values`, for a float64 array."""


def prefetch(array: Any, index: Any) -> None:
    """Start bringing `array[index]` into the cache."""


def _address(context: Any, builder: Any, signature: Any, values: Any) -> tuple[Any, Any]:
    kind, index_kind = signature.args[:2]
    indices = cgutils.unpack_tuple(builder, values[1])
    indices = [
        context.cast(builder, *pair, types.intp) for pair in zip(indices, index_kind, strict=True)
    ]
    array = context.make_array(kind)(context, builder, values[0])
    first = [*indices, context.get_constant(types.intp, 0)]
    pointer = cgutils.get_item_pointer(
        context, builder, kind, array, first, boundscheck=context.enable_boundscheck
    )
    vector = ir.VectorType(context.get_data_type(kind.dtype), WIDTH)
    return builder.bitcast(pointer, vector.as_pointer()), vector


type_callable(load)(lambda _: lambda array, index: _LANES if array.layout == "C" else None)
type_callable(prefetch)(lambda _: lambda array, index: types.none)
type_callable(store)(lambda _: lambda array, index, values: types.none)


@lower_builtin(load, types.Array, types.BaseTuple)
def _lower_load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer, vector = _address(context, builder, signature, values)
    loaded = builder.load(pointer, typ=vector, align=4)
    return loaded if vector == _FLOATS else builder.fpext(loaded, _FLOATS)


@lower_builtin(store, types.Array, types.BaseTuple, _LANES)
def _lower_store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    builder.store(values[2], _address(context, builder, signature, values)[0], align=8)
    return context.get_dummy_value()


@lower_builtin(prefetch, types.Array, types.BaseTuple)
def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    pointer, vector = _address(context, builder, signature, values)
    for offset in range(0, context.get_abi_sizeof(vector), 64):
        emit_prefetch(builder, pointer, offset)
    return context.get_dummy_value()


lanes_function = kernel(no_cpython_wrapper=True, forceinline=True, _nrt=False)

# Adding this to a whole number leaves it, with the exponent's bias, in the lowest bits.
_TO_EXPONENT_FIELD = 2.0**_MANTISSA_BITS + 1023
_SMALLEST_POWER = -900.0  # below 2 to this power, a value counts as zero
# Taylor series, shortened by dropping their last Chebyshev terms; highest power first.
# log2(x) / z = (2 / ln 2) · atanh(z) / z with z = (x − 1) / (x + 1), in z², for x from 1/√2 to √2:
_LOG2_SERIES = (
    0.24292644829386867,
    0.26144333469650266,
    0.32061641840221317,
    0.41219840158663434,
    0.5770780172495105,
    0.9617966939243265,
    2.885390081777927,
)
# 2^x for x from −1/2 to 1/2:
_EXP2_SERIES = (
    7.072586214560616e-09,
    1.0205905949661048e-07,
    1.3215442586429442e-06,
    1.5252672922171316e-05,
    0.00015403530441738842,
    0.0013333558200798775,
    0.009618129107606887,
    0.05550410866465165,
    0.24022650695910094,
    0.6931471805599461,
    1.0,
)


@lanes_function
def _polynomial(x: Lanes, terms: tuple[float, ...]) -> Lanes:
    """An odd number of terms, highest power first. Even and odd powers are summed side by side."""
    square = x * x
    even, odd = terms[0] * square + terms[2], splat(terms[1])
    for index in range(3, len(terms), 2):
        even, odd = even * square + terms[index + 1], odd * square + terms[index]
    return even + x * odd


@lanes_function
def log2(x: Lanes) -> Lanes:
    """Good to about 1e-15 for positive values; zero gives a finite number below −1000."""
    exponent = _shift_down(x * math.sqrt(2)) - _TO_EXPONENT_FIELD
    mantissa = x * _shift_up(_TO_EXPONENT_FIELD - exponent)  # from 1/√2 to √2
    z = (mantissa - 1.0) / (mantissa + 1.0)
    return exponent + z * _polynomial(z * z, _LOG2_SERIES)


@lanes_function
def exp2(x: Lanes) -> Lanes:
    """Good to about 1e-15 for x of at most 0."""
    whole = _rounded(x)
    result = _polynomial(x - whole, _EXP2_SERIES) * _shift_up(whole + _TO_EXPONENT_FIELD)
    return where(x > _SMALLEST_POWER, result, 0.0)
