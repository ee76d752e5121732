"""JSON as few bytes, for rows that there are millions of.

A short document has too little in it to compress by itself. So each kind has a dictionary: sample text for
zlib to refer to. Stored rows open only with the very same bytes, so a dictionary is never edited.
"""

import zlib
from base64 import b64decode, b64encode
from typing import Any

import orjson


def compress(value: object, dictionary: bytes) -> bytes:
    compressor = zlib.compressobj(9, strategy=zlib.Z_FILTERED, zdict=dictionary)
    return compressor.compress(orjson.dumps(value)) + compressor.flush()


def decompress(data: bytes | memoryview, dictionary: bytes) -> Any:
    """It also reads what was compressed with no dictionary."""
    return orjson.loads(zlib.decompressobj(zdict=dictionary).decompress(data))


def compress_to_text(value: object, dictionary: bytes) -> str:
    """For a JSON column, in which earlier rows can then stay as they are."""
    return b64encode(compress(value, dictionary)).decode()


def decompress_text(text: str, dictionary: bytes) -> Any:
    return decompress(b64decode(text), dictionary)
