"""Text packed by lz-string, in its base64 alphabet."""

import string

from twinsudoku.base.errors import InputError
from twinsudoku.formats.source import MAX_JSON_LENGTH

_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_BITS = {ord(symbol): f"{value:06b}" for value, symbol in enumerate(_BASE64)}
_LITERAL_BITS = {0: 8, 1: 16}
_END = 2


def pack(text: str) -> str:
    from lzstring import compress_to_base64

    payload: str = compress_to_base64(text)
    return payload


def unpack(payload: str) -> str | None:
    """Return `None` if the payload is cut short."""
    from lzstring import decompress_from_base64

    if not _ends_within_limit(payload):
        return None
    halves: str = decompress_from_base64(payload + "====") or ""
    return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _ends_within_limit(payload: str) -> bool:
    """Walk the codes as the decompressor will, but keep only the lengths of its phrases.

    Each code can stand for a phrase one longer than the last, so the text can grow with the
    square of the payload, and the library has no limit of its own.
    """
    bits, place = payload.translate(_BITS), 0
    lengths = [0] * (_END + 1)
    total = previous = 0
    while True:
        width = len(lengths).bit_length()
        if place + width > len(bits):
            return False
        code = int(bits[place : place + width][::-1], 2)
        place += width
        if code == _END:
            return True
        if code in _LITERAL_BITS:
            place += _LITERAL_BITS[code]
            code = len(lengths)
            lengths.append(1)
        if previous:
            lengths.append(previous + 1)
        if code >= len(lengths):
            return False
        previous = lengths[code]
        total += previous
        if total > MAX_JSON_LENGTH:
            raise InputError(f"the link unpacks to over {MAX_JSON_LENGTH:,} characters, the limit")
