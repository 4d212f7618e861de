"""Reads and writes snapshots as docs/snapshots.md describes them, with no code of secmap's.

As a program, it copies a snapshot from standard input to standard output with no block compressed.
"""

import ctypes
import ctypes.util
import dataclasses
import io
import struct
import sys

MAGIC = b"\x89secmap\0"
HEADER = struct.Struct("<8sIQQ")
BLOCK_ROWS = 1 << 16
HEAP_BLOCK_BYTES = 1 << 22
AS_STEPS = 0x10

XXH3 = ctypes.CDLL(ctypes.util.find_library("xxhash")).XXH3_64bits
XXH3.restype, XXH3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
DECOMPRESS = ctypes.CDLL(ctypes.util.find_library("zstd")).ZSTD_decompress
DECOMPRESS.restype, DECOMPRESS.argtypes = ctypes.c_size_t, [ctypes.c_char_p, ctypes.c_size_t] * 2


@dataclasses.dataclass
class Snapshot:
    strings: bytes
    heap: bytes
    tables: dict  # {table: {column: [number for each row]}}
    words: dict  # {(table, column): [word]}

    def name(self, number):
        return self.strings[number - 1 : self.strings.index(0, number - 1)].decode()

    def row(self, table, column, text):
        """The first row whose name or word in that column is `text`."""
        words = self.words[table, column]
        cells = self.tables[table][column]
        return [words[cell] if words else self.name(cell) for cell in cells].index(text)


def shares(count, per_block):
    return [min(per_block, count - first) for first in range(0, count, per_block)]


class Reader(io.BytesIO):
    def number(self):
        byte = self.read(1)[0]
        return byte if byte < 0x80 else byte & 0x7F | self.number() << 7

    def text(self):
        return b"".join(iter(lambda: self.read(1), b"\0")).decode()

    def block(self, size):
        stored = self.read(self.number())
        if len(stored) == size:
            return stored
        plain = ctypes.create_string_buffer(size)
        assert DECOMPRESS(plain, size, stored, len(stored)) == size
        return plain.raw

    def heap(self):
        return b"".join(self.block(size) for size in shares(self.number(), HEAP_BLOCK_BYTES))

    def numbers(self, count):
        packing = self.number()
        planes = self.block(count * (packing & ~AS_STEPS))
        last = 0
        for row in range(count):
            number = int.from_bytes(planes[row::count], "little")
            if number and packing & AS_STEPS:
                number = last = (last + (number // 2 if number % 2 else -(number // 2))) % (1 << 64)
            yield number


def parse(data):
    magic, version, size, checksum = HEADER.unpack_from(data)
    body = data[HEADER.size :]
    assert (magic, version, size, checksum) == (MAGIC, 1, len(data), XXH3(body, len(body)))
    reader = Reader(body)
    snapshot = Snapshot(reader.heap(), reader.heap(), {}, {})
    for table in iter(reader.text, ""):
        blocks = shares(reader.number(), BLOCK_ROWS)
        columns = snapshot.tables[table] = {}
        for column in iter(reader.text, ""):
            snapshot.words[table, column] = [reader.text() for _ in range(reader.number())]
            columns[column] = [number for count in blocks for number in reader.numbers(count)]
    assert not any(reader.read())
    return snapshot


def number(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def text(value):
    return value.encode() + b"\0"


def block(data):
    return number(len(data)) + data


def seal(body, version=1):
    return HEADER.pack(MAGIC, version, HEADER.size + len(body), XXH3(body, len(body))) + body


def unparse(snapshot):
    parts = []
    for heap in (snapshot.strings, snapshot.heap):
        parts.append(number(len(heap)))
        parts += [block(heap[at : at + HEAP_BLOCK_BYTES]) for at in range(0, len(heap), HEAP_BLOCK_BYTES)]
    for table, columns in snapshot.tables.items():
        parts += [text(table), number(len(next(iter(columns.values()))))]
        for column, cells in columns.items():
            words = snapshot.words.get((table, column), [])
            parts += [text(column), number(len(words)), *map(text, words)]
            for first in range(0, len(cells), BLOCK_ROWS):
                some = cells[first : first + BLOCK_ROWS]
                width = max(1, (max(some).bit_length() + 7) // 8)
                planes = bytes(cell >> 8 * plane & 255 for plane in range(width) for cell in some)
                parts += [number(width), block(planes)]
        parts.append(text(""))
    return seal(b"".join(parts) + text(""))


if __name__ == "__main__":
    sys.stdout.buffer.write(unparse(parse(sys.stdin.buffer.read())))
