"""The C library, called directly: its Python wrapper would allocate and copy each block that it inflates."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t

from copystep.core.runtime.internals import checked

LIBRARY = ctypes.CDLL(checked("deflate")._deflate.__file__)

Address = c_size_t  # kernels pass pointers as numbers
for function, result, arguments in (
    (LIBRARY.libdeflate_alloc_compressor, Address, [c_int]),
    (LIBRARY.libdeflate_deflate_compress_bound, c_size_t, [Address, c_size_t]),
    (LIBRARY.libdeflate_deflate_compress, c_size_t, [Address, c_char_p, c_size_t, c_char_p, c_size_t]),
    (LIBRARY.libdeflate_free_compressor, None, [Address]),
    (LIBRARY.libdeflate_alloc_decompressor, Address, []),
    (LIBRARY.libdeflate_gzip_decompress, c_int, [Address, Address, c_size_t, Address, c_size_t, Address]),
    (LIBRARY.libdeflate_free_decompressor, None, [Address]),
):
    function.restype, function.argtypes = result, arguments  # type: ignore[assignment]


def deflated(data: bytes, level: int) -> bytes:
    state = LIBRARY.libdeflate_alloc_compressor(level)
    if not state:
        raise MemoryError
    try:
        out = ctypes.create_string_buffer(LIBRARY.libdeflate_deflate_compress_bound(state, len(data)))
        return ctypes.string_at(
            out, LIBRARY.libdeflate_deflate_compress(state, data, len(data), out, len(out))
        )
    finally:
        LIBRARY.libdeflate_free_compressor(state)
