"""Write and find checksummed records: length, its checksum, payload, its checksum."""

import re
import struct
from collections.abc import Callable, Iterator

import google_crc32c

HEADER = struct.Struct("<QI")
FOOTER = struct.Struct("<I")
MAX_RECORD_BYTES = 1 << 30
RESYNC_EFFORT = 8  # Bounds the checksumming of a buffer that is full of good headers with bad payloads.

# The upper half of a plausible length is zero; twelve zeros are no header.
_PLAUSIBLE_HEADER = re.compile(rb"(?!\0{12})....\0\0\0\0....", re.DOTALL)

crc32c: Callable[[bytes], int] = google_crc32c.value


def masked_crc(data: bytes) -> int:
    crc = crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def frame(payload: bytes) -> bytes:
    length = len(payload).to_bytes(8, "little")
    return b"".join((length, FOOTER.pack(masked_crc(length)), payload, FOOTER.pack(masked_crc(payload))))


def record_size(header: bytes) -> int | None:
    """The size of the whole record that starts with these bytes, if they are a good header."""
    if len(header) < HEADER.size:
        return None
    length, crc = HEADER.unpack_from(header)
    if length > MAX_RECORD_BYTES or crc != masked_crc(header[:8]):
        return None
    return HEADER.size + int(length) + FOOTER.size


class Records:
    """The good records of a buffer as (start, end, payload). `position` is where the search stands."""

    def __init__(self, buffer: bytes, position: int = 0) -> None:
        self.buffer, self.position = buffer, position

    def __iter__(self) -> Iterator[tuple[int, int, bytes]]:
        buffer, wasted = self.buffer, 0
        while header := _PLAUSIBLE_HEADER.search(buffer, self.position):
            start = self.position = header.start()
            size = record_size(header[0])
            if size is None:
                self.position += 1
                continue
            if start + size > len(buffer):
                return
            payload = buffer[start + HEADER.size : start + size - FOOTER.size]
            if (masked_crc(payload),) == FOOTER.unpack_from(buffer, start + size - FOOTER.size):
                yield start, start + size, payload
                self.position += size
            else:
                # A writer that crashed here may have been followed by another, inside the claimed length.
                wasted += len(payload)
                self.position += size if wasted > RESYNC_EFFORT * len(buffer) else 1
        self.position = max(self.position, len(buffer) - HEADER.size + 1)
