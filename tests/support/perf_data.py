"""Writes a perf.data whose every sample is chosen. As a script, it writes the fuzzer's seeds: PROGRAM FOLDER."""

import collections
import dataclasses
import itertools
import pathlib
import re
import struct
import subprocess
import sys

IP, TID, TIME, ADDRESS, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID, RAW, BRANCHES = (1 << bit for bit in range(12))
IDENTIFIER = 1 << 16
USUAL = IP | TID | TIME | PERIOD
KERNEL, USER = 1, 2
KERNEL_CONTEXT, USER_CONTEXT = 2**64 - 128, 2**64 - 512
PAGE = 4096

Segment = collections.namedtuple("Segment", "offset address stored is_code")


@dataclasses.dataclass
class Event:
    name: str = "cpu-clock"
    fields: int = USUAL
    read_format: int = 0
    branch_filter: int = 0
    stamps_all: bool = True


class Program:
    """What readelf and nm say of a linked file."""

    def __init__(self, path):
        self.path = str(pathlib.Path(path).resolve())
        headers = subprocess.run(["readelf", "-lnW", self.path], check=True, capture_output=True, text=True).stdout
        self.segments = [
            Segment(int(offset, 16), int(address, 16), int(stored, 16), "E" in flags)
            for offset, address, stored, flags in re.findall(r"LOAD +(\S+) (\S+) \S+ (\S+) \S+ (...)", headers)
        ]
        found = re.search(r"Build ID: (\w+)", headers)
        self.build_id = bytes.fromhex(found[1]) if found else b""
        listed = subprocess.run(["nm", "--target=elf64-little", "-S", self.path], capture_output=True, text=True).stdout
        rows = re.findall(r"^(\w{8,}) (\w{8,})? ?\w (.*)", listed, re.MULTILINE)
        self.address = {name: int(address, 16) for address, _, name in rows}
        self.size = {name: int(size or "0", 16) for _, size, name in rows}


def padded(text):
    return text.encode() + bytes(8 - len(text.encode()) % 8)


class Recording:
    """Records are stamped in the order of the calls, and `records` may then be shuffled."""

    def __init__(self, *events, order="<"):
        self.events = events or (Event(),)
        self.order = order
        self.records = []
        self.build_ids = {}
        self.clock = itertools.count(1000)

    def pack(self, layout, *values):
        return struct.pack(self.order + layout, *values)

    def record(self, kind, misc, body):
        return self.pack("IHH", kind, misc, 8 + len(body)) + body

    def chosen(self, fields, values):
        return b"".join(value for field, value in values if fields & field)

    def add(self, kind, misc, body, pid):
        time, identity = self.pack("Q", next(self.clock)), self.pack("Q", 100)
        stamp = [(TID, self.pack("II", pid, pid)), (TIME, time), (ID, identity), (STREAM_ID, identity)]
        stamp += [(CPU, bytes(8)), (IDENTIFIER, identity)]
        first = self.events[0]
        self.records.append(self.record(kind, misc, body + self.chosen(first.fields * first.stamps_all, stamp)))

    def exec(self, pid):
        self.add(3, 1 << 13, self.pack("II", pid, pid) + padded("program"), pid)

    def fork(self, pid, parent, thread=None):
        self.add(7, 0, self.pack("IIIIQ", pid, parent, thread or pid, parent, 0), parent)

    def map(self, pid, start, size, offset, path, is_code=True, build_id=b"", is_old=False):
        place = self.pack("IIQQQ", pid, pid, start, size, offset)
        identity = self.pack("B3x20s", len(build_id), build_id) + self.pack("II", 5 if is_code else 3, 2)
        misc = USER | (not is_code) << 13 | bool(build_id) << 14
        self.add(1 if is_old else 10, misc, place + (b"" if is_old else identity) + padded(path), pid)

    def load(self, pid, program, bias=0, path=None, ids="table", **options):
        """Maps the code as a loader does. The build ID goes in the `table`, in the `mapping`, or nowhere."""
        path = path or program.path
        if ids == "table" and program.build_id:
            self.build_ids[path] = program.build_id
        for segment in program.segments:
            slack = min(segment.address % PAGE, segment.offset)
            size = -(-(slack + segment.stored) // PAGE) * PAGE
            if segment.is_code:
                build_id = program.build_id if ids == "mapping" else b""
                self.map(pid, bias + segment.address - slack, size, segment.offset - slack, path, True, build_id, **options)

    def sample(self, pid, ip, event=0, mode=USER, address=0, chain=(), branches=(), values=(), thread=None):
        """`values` has the count of each event of a group."""
        identity = self.pack("Q", 100 + event)
        group = [number for index, value in enumerate(values) for number in (value, 100 + index)]
        jumps = [number for source, target in branches for number in (source, target, 0)]
        parts = [
            (IDENTIFIER, identity),
            (IP, self.pack("Q", ip)),
            (TID, self.pack("II", pid, thread or pid)),
            (TIME, self.pack("Q", next(self.clock))),
            (ADDRESS, self.pack("Q", address)),
            (ID, identity),
            (STREAM_ID, identity),
            (CPU, bytes(8)),
            (PERIOD, self.pack("Q", 1)),
            (READ, self.pack(f"Q{len(group)}Q", len(values), *group)),
            (CALLCHAIN, self.pack(f"Q{len(chain)}Q", len(chain), *chain)),
            (RAW, self.pack("I12x", 12)),
            (BRANCHES, self.pack(f"Q{len(jumps)}Q", len(branches), *jumps)),
        ]
        self.records.append(self.record(9, mode, self.chosen(self.events[event].fields, parts)))

    def attributes(self, event):
        stamps = event.stamps_all << (18 if self.order == "<" else 45)
        return self.pack("IIQQQQQ24xQ48x", 1, 128, 0, 1, event.fields, event.read_format, stamps, event.branch_filter)

    def text(self, text):
        return self.pack("I", len(padded(text))) + padded(text)

    def features(self, is_compressed):
        names = self.pack("II", len(self.events), 128)
        for index, event in enumerate(self.events):
            names += self.attributes(event) + self.pack("I", 1) + self.text(event.name) + self.pack("Q", 100 + index)
        features = {3: self.text("host"), 12: names}
        return features | ({27: self.pack("5I", 1, 1, 1, 1, 1 << 19)} if is_compressed else {})

    def compressed(self, data, kind):
        """One zstd frame of stored blocks that never ends, cut without regard to the records in it."""
        parts = [data[at : at + 1000] for at in range(0, len(data), 1000)]
        blocks = [(len(part) << 3).to_bytes(3, "little") + part for part in parts]
        blocks[0] = b"\x28\xb5\x2f\xfd\x00\x50" + blocks[0]
        if kind == 83:
            blocks = [self.pack("Q", len(block)) + block + bytes(-len(block) % 8) for block in blocks]
        return b"".join(self.record(kind, 0, block) for block in blocks)

    def file(self, is_pipe=False, compression=None):
        """`compression` is the type of the compressed records: 81, or 83 as newer versions write."""
        data = b"".join(self.records)
        data = self.compressed(data, compression) if compression else data
        magic = self.pack("Q", int.from_bytes(b"PERFILE2", "little"))
        features = self.features(compression)
        ids = b"".join(
            self.record(67, USER | 1 << 15, self.pack("i20sB3x", -1, build_id, min(len(build_id), 20)) + padded(path))
            for path, build_id in self.build_ids.items()
        )
        if is_pipe:
            head = [self.record(64, 0, self.attributes(e) + self.pack("Q", 100 + i)) for i, e in enumerate(self.events)]
            head += [self.record(80, 0, self.pack("Q", number) + body) for number, body in features.items()]
            return magic + self.pack("Q", 16) + b"".join(head) + ids + data
        features = dict(sorted((features | ({2: ids} if ids else {})).items()))
        count = len(self.events)
        events = b"".join(self.pack("Q", 100 + index) for index in range(count))
        events += b"".join(self.attributes(e) + self.pack("QQ", 104 + 8 * i, 8) for i, e in enumerate(self.events))
        start = 104 + len(events)
        offsets = itertools.accumulate(map(len, features.values()), initial=start + len(data) + 16 * len(features))
        table = b"".join(self.pack("QQ", offset, len(body)) for offset, body in zip(offsets, features.values()))
        present = sum(1 << number for number in features)
        header = self.pack("6Q16xQ24x", 104, 144, 104 + 8 * count, 144 * count, start, len(data), present)
        return magic + header + events + data + table + b"".join(features.values())


def write_seeds(program, folder):
    fields = USUAL | IDENTIFIER | ADDRESS | CALLCHAIN
    kinds = {"file": {}, "pipe": {"is_pipe": True}, "packed": {"compression": 81}, "padded": {"compression": 83}}
    for (name, options), order in zip(kinds.items(), "<<><"):
        group = Event("group", fields | READ | RAW | BRANCHES, read_format=12, branch_filter=16)
        recording = Recording(Event(fields=fields), group, order=order)
        recording.exec(1)
        recording.load(1, program, path="/" + pathlib.Path(program.path).name, ids="mapping" if options else "table")
        recording.fork(2, 1)
        start, other, counter = (program.address[symbol] for symbol in ("start", "other", "counter"))
        recording.sample(1, start, address=counter, chain=[USER_CONTEXT, start, other + 1])
        recording.sample(2, other, event=1, values=[1, 2], branches=[(start, other)])
        recording.map(2, other, 1, 0, "//anon")
        (folder / name).write_bytes(recording.file(**options))
    (folder / "addresses").write_text("".join(f"{address:#x} 7\n" for address in program.address.values()))
    (folder / "names").write_text("symbol,count\nstart 3\n_ZL4lock 1\nstart;other;int twice<int>(int) 9 # a stack\n")


if __name__ == "__main__":
    write_seeds(Program(sys.argv[1]), pathlib.Path(sys.argv[2]))
