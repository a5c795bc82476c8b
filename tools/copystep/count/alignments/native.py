"""Lets kernels call the C libraries inside installed wheels.

Functions are passed by address at run time, so the compiled kernels can still be kept between runs.
"""

import ctypes
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def address_of(function: Any) -> int:
    return ctypes.cast(function, ctypes.c_void_p).value or 0


@intrinsic
def call_c(_typing: Any, address: Any, arguments: Any) -> Any:
    """Call a C function that takes a tuple of pointers and sizes, and returns an int."""

    def generate(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        words = [builder.extract_value(values[1], index) for index in range(len(arguments))]
        prototype = ir.FunctionType(ir.IntType(32), [word.type for word in words])
        return builder.call(builder.inttoptr(values[0], prototype.as_pointer()), words)

    return types.int32(address, arguments), generate


@intrinsic
def copy_memory(_typing: Any, target: Any, at: Any, address: Any, size: Any) -> Any:
    """Copy `size` bytes from C's memory into an array of bytes at `at`, and return where they end."""

    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        start = builder.gep(context.make_array(target)(context, builder, values[0]).data, [values[1]])
        cgutils.raw_memcpy(builder, start, builder.inttoptr(values[2], start.type), values[3], 1)
        return builder.add(values[1], values[3])

    return types.int64(target, types.int64, types.int64, types.int64), generate
