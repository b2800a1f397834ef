"""Reading memory by address inside kernels.

A kernel is compiled for fixed argument types, yet a system has any number of language models
and rule tables, in mapped files, some of unaligned entries. Addresses serve both needs. The Python
object that gave out an address keeps its memory alive, and has checked its size.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

CHUNK = 16  # bytes


def _loader(value_type: Any) -> Any:
    def load(typing_context: Any, address: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pointer_type = context.get_value_type(types.CPointer(value_type))
            return builder.load(builder.inttoptr(arguments[0], pointer_type), align=1)

        return value_type(types.int64), generate

    return intrinsic(load)


load_uint32 = _loader(types.uint32)
load_uint64 = _loader(types.uint64)
load_float32 = _loader(types.float32)


def _viewer(value_type: Any) -> Any:
    """As `numba.carray`, which cannot be compiled without reference counting."""
    array_type = types.Array(value_type, 1, "C")

    def view(typing_context: Any, address: Any, size: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            array = context.make_array(array_type)(context, builder)
            step = context.get_constant(types.intp, value_type.bitwidth // 8)
            data = builder.inttoptr(arguments[0], array.data.type)
            layout = {"shape": [arguments[1]], "strides": [step], "itemsize": step}
            context.populate_array(array, data=data, meminfo=None, **layout)
            return array._getvalue()

        return array_type(types.int64, types.int64), generate

    return intrinsic(view)


int32_array = _viewer(types.int32)
float32_array = _viewer(types.float32)


@intrinsic
def copy_chunk(typing_context: Any, source: Any, start: Any, out: Any, at: Any) -> Any:
    """Copy CHUNK bytes between contiguous uint8 arrays, in one load and one store."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def place(index: int) -> Any:
            array = context.make_array(signature.args[index])(context, builder, arguments[index])
            byte = builder.gep(array.data, [arguments[index + 1]])
            return builder.bitcast(byte, ir.VectorType(ir.IntType(8), CHUNK).as_pointer())

        builder.store(builder.load(place(0), align=1), place(2), align=1)
        return context.get_dummy_value()

    return types.void(source, types.int64, out, types.int64), generate
