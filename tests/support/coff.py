"""Links PE files, and holds `secmap map --json` against the linker's own map."""

import collections
import functools
import os
import re
import struct

import generated
from lab import need
from linker_map import LinkerMap

MINGW_GCC, MINGW_GXX = "x86_64-w64-mingw32-gcc-posix", "x86_64-w64-mingw32-g++-posix"
GNU_LD, LLD, LLD_LINK = "x86_64-w64-mingw32-ld", "ld.lld-22", "lld-link-22"
LLD_ROW = re.compile(r"^([0-9a-f]{8,}) ([0-9a-f]{8,}) +\d+ ( {8})?( {8})?(\S.*)$", re.M)
# Linkers sort the entries of .pdata, and list no common symbol as a section.
NOT_COPIED = re.compile(r"\.pdata.*|\.rsrc.*|COMMON")

Section = collections.namedtuple("Section", "name size symbols globals")


def clang(machine="x86_64", style="msvc"):
    return f"clang-22 --target={machine}-{'pc-windows-msvc' if style == 'msvc' else 'w64-mingw32'}"


def members(data):
    """Pairs of a name and bytes."""
    at, names = 8, b""
    while at + 60 <= len(data):
        name, size = data[at : at + 16].strip(), int(data[at + 48 : at + 58])
        body, at = data[at + 60 : at + 60 + size], at + 60 + size + size % 2
        if name == b"//":
            names = body
        elif name[1:].isdigit():
            yield re.match(rb"[^\n\0]*", names[int(name[1:]) :])[0].rstrip(b"/").decode(), body
        elif not name.startswith(b"/"):
            yield name.rstrip(b"/").decode(), body


def sections(data):
    """Of an object, by their numbers. `symbols` are the names of functions and variables."""
    if data[:6] == b"\0\0\xff\xff\0\0":
        return {}
    is_big = data[:4] == b"\0\0\xff\xff"
    count, table, symbols = struct.unpack_from("<III", data, 44) if is_big else struct.unpack_from("<2xH4xII", data)
    record = struct.Struct("<8sIiHBB" if is_big else "<8sIhHBB")

    def text(offset):
        start = table + symbols * record.size + offset
        return data[start : data.index(b"\0", start)].decode()

    found = {}
    for number in range(1, count + 1):
        name, size = struct.unpack_from("<8s8xI", data, (56 if is_big else 20) + 40 * (number - 1))
        name = name.rstrip(b"\0").decode()
        found[number] = Section(text(int(name[1:])) if name.startswith("/") else name, size, set(), set())
    index = 0
    while index < symbols:
        name, _, number, kind, storage, auxiliary = record.unpack_from(data, table + index * record.size)
        name = name.rstrip(b"\0").decode() if name[0] else text(int.from_bytes(name[4:], "little"))
        if number > 0 and storage in (2, 3) and (kind or not auxiliary) and not name.startswith((".", "$")):
            found[number].symbols.add(name)
            found[number].globals.update([name] * (storage == 2))
        index += 1 + auxiliary
    return found


class Truth:
    """An origin is (object or member, section name): lld's map names no archive. A spot is (output section, offset)."""

    def __init__(self, lab, output, inputs):
        self.lab, self.output, self.inputs = lab, output, inputs
        self.kept, self.symbols_at, self.named = collections.defaultdict(dict), collections.defaultdict(set), set()
        self.objects = functools.lru_cache(None)(self.read_objects)
        text = lab.read(f"{output}.map").decode()
        self.is_lld = text.startswith("Address")
        (self.read_lld if self.is_lld else self.read_gnu)(text)

    def keep(self, file, name, spot, size):
        label = os.path.basename(re.sub(r".*\((.*)\)$", r"\1", file))
        self.named.add(label)
        if size and not NOT_COPIED.fullmatch(name):
            self.kept[label, name][spot] = size

    def read_lld(self, text):
        spot = None
        for address, size, is_input, is_symbol, label in LLD_ROW.findall(text):
            if not is_input:
                output, start = label, int(address, 16)
            elif is_symbol:
                self.symbols_at[spot].add(label)
            else:
                spot = (output, int(address, 16) - start)
                self.keep(*label[:-1].rsplit(":(", 1), spot, int(size, 16))

    def read_gnu(self, text):
        starts = {name: int(address, 16) for name, address in re.findall(r"^(\S+)\s+0x(\w+) +0x", text, re.M)}
        parsed, headers = LinkerMap(text, ""), self.lab.sh(f"llvm-readobj-22 --sections {self.output}")
        self.named = {re.sub(r".*\((.*)\)$", r"\1", label) for label in parsed.extracted}
        for row in parsed.rows:
            if row.output in starts and row.output != "*default*":
                name = row.output if f"Name: {row.output} (" in headers else row.output[:8]
                self.keep(row.file, row.name, (name, row.address - starts[row.output]), row.size)

    def read_objects(self, file):
        data = self.lab.read(file)
        return list(members(data)) if data.startswith(b"!<arch>") else [(None, data)]

    @functools.lru_cache(None)
    def sections_of(self, file, member, namesake):
        return sections([data for name, data in self.objects(file) if name == member][max(namesake, 1) - 1])

    def strip(self):
        need("llvm-strip-22")
        self.lab.sh(f"llvm-strip-22 {self.output} -o stripped-{self.output}")
        return f"stripped-{self.output}"

    def judge(self, stripped=False, options=(), inputs=None):
        """Runs secmap, which sees no map unless the options name one."""
        program = self.strip() if stripped else self.output
        return Verdict(self, self.lab.json("map", program, *(inputs or self.inputs), *options))

    def hold(self, floor=100, **how):
        """No claim is wrong, and `floor` percent of the copied sections are placed."""
        verdict = self.judge(**how)
        assert not verdict.wrong, "\n".join(verdict.wrong)
        assert verdict.right and verdict.recall() >= floor, "\n".join([f"{len(verdict.right)} placed, but:", *verdict.missed])
        return verdict


class Verdict:
    """`wrong` and `missed` are lists of sentences, and `right` is a set of (origin, spot)."""

    def __init__(self, truth, report):
        self.truth, self.report, self.wrong, self.right = truth, report, [], set()
        self.outputs = {row["name"] for row in report["output_sections"]}
        self.spots = {spot: size for spots in truth.kept.values() for spot, size in spots.items()}
        self.listed = set().union(*truth.symbols_at.values())
        said = collections.defaultdict(list)
        for row in report["input_sections"]:
            if row["size"] and not NOT_COPIED.fullmatch(row["name"]):
                said[label_of(row), row["name"]].append(row)
        for origin, rows in said.items():
            self.judge_origin(origin, rows)
        self.judge_usage()
        self.judge_bytes()
        given = {label_of(row) for row in report["inputs"] if row["kind"] == "coff"}
        self.missed = [
            f"{':'.join(origin)} at {spot} is {', '.join(sorted({claim(row) for row in said[origin] if row['fate'] != 'placed'}))}"
            for origin in truth.kept
            for spot in self.spots_of(origin)
            if origin[0] in given and (origin, spot) not in self.right
        ]

    def recall(self):
        return 100 * len(self.right) / (len(self.right) + len(self.missed))

    def rows(self, name):
        return [row for row in self.report["input_sections"] if row["name"] == name and row["size"]]

    def spots_of(self, origin):
        return {spot: size for spot, size in self.truth.kept.get(origin, {}).items() if spot[0] in self.outputs}

    def section_of(self, row):
        return self.truth.sections_of(row["file"], row["member"], row.get("namesake", 0))[row["index"]]

    def judge_origin(self, origin, rows):
        spots = self.spots_of(origin)
        for row in rows:
            fault = self.fault(row, origin, spots)
            if fault:
                self.wrong.append(f"{':'.join(origin)} #{row['index']} is {claim(row)}, but {fault}")
        # For MinGW, lld copies the .xdata of a weak function twice.
        if sum(row["fate"] not in ("discarded", "folded") for row in rows) < min(len(spots), len(rows)):
            self.wrong.append(f"{':'.join(origin)} is {[claim(row) for row in rows]}, but is at {list(spots)}")

    def fault(self, row, origin, spots):
        section, spot = self.section_of(row), (row["output"], row["offset"])
        there = self.truth.symbols_at[spot]
        if (section.name, section.size) != (row["name"], row["size"]):
            return f"it is {section}"
        if any(name.startswith("??_C@") for name in section.symbols):
            # The map lists one copy of a literal, and none if their tails are merged.
            if row["fate"] == "merged":
                self.right |= {(origin, spot) for spot in spots if section.symbols & self.truth.symbols_at[spot]}
            return row["fate"] not in ("merged", "unknown", "discarded") and "it is a string literal"
        if row["fate"] == "placed":
            if spots.get(spot) != row["size"] or (origin, spot) in self.right:
                return f"it is at {list(spots)}" if spots else "the linker did not copy it"
            if self.truth.is_lld and section.symbols & self.listed and there and not section.symbols & there:
                return f"{there} is there"
            self.right.add((origin, spot))
        elif row["fate"] == "folded":
            if not self.truth.is_lld or self.spots.get(spot) != row["size"] or (section.symbols and not section.symbols & there):
                return "the linker did not fold it there"
        elif row["fate"] == "discarded":
            is_global = any(re.match(r"\?|_Z|u\d", name) for name in section.globals & self.listed)
            return row["reason"] == "unreferenced" and is_global and "the map has its symbol"
        elif row["fate"] != "unknown":
            return "it is an ordinary section"
        return None

    def judge_usage(self):
        """lld lists no member of which it kept nothing, not even an empty section."""
        counts = collections.Counter(label_of(row) for row in self.report["inputs"])
        for row in self.report["inputs"]:
            is_named = label_of(row) in self.truth.named
            has_sections = row["kind"] == "coff" and self.truth.sections_of(row["file"], row["member"], row.get("namesake", 0))
            if counts[label_of(row)] == 1 and has_sections and row["used"] not in (None, is_named):
                self.wrong.append(f"{label_of(row)} has used: {row['used']}")

    def judge_bytes(self):
        copied = collections.Counter()
        for (output, _), size in self.spots.items():
            copied[output] += size
        given = {label_of(row) for row in self.report["inputs"]}
        for origin, spots in self.truth.kept.items():
            for (output, _), size in spots.items():
                copied[output] -= size if origin[0] not in given or origin[1].startswith(".idata") else 0
        for row in self.report["output_sections"]:  # whose names may be alike, once they are cut short
            copied[row["name"]] -= sum(row["bytes"][part] for part in ("inputs", "merged", "unknown"))
            if sum(row["bytes"].values()) != row["size"]:
                self.wrong.append(f"the {row['size']} bytes of {row['name']} are {row['bytes']}")
        self.wrong += [f"{size} bytes of inputs in {name} are called something else" for name, size in copied.items() if size > 0 and name in self.outputs]


def label_of(row):
    return os.path.basename(row["member"] or row["file"])


def claim(row):
    return " ".join(str(row[key]) for key in ("fate", "reason", "output", "offset", "evidence") if row[key] is not None)


def link(lab, linker, inputs, options="", output="app.exe", machine="x86_64", entry="_start"):
    """Links without a C runtime. `linker` is GNU_LD, LLD for MinGW, or LLD_LINK."""
    need(linker)
    if linker.startswith("lld-link"):
        own = f"/entry:{entry} /subsystem:console /nodefaultlib /demangle:no /out:{output} /lldmap:{output}.map"
    else:
        emulation = "i386pep" if machine == "x86_64" else "arm64pe"
        own = f"-m {emulation} -e {entry} --no-demangle -o {output} -Map={output}.map"
    lab.sh(f"{linker} {own} {options} {' '.join(inputs)}")
    return Truth(lab, output, inputs)


def link_with_runtime(lab, linker, arguments, output="app.exe"):
    """Links with Debian's MinGW libraries. The inputs are those that GNU ld would open."""
    need(MINGW_GXX, linker, "clang++-22")
    lab.sh(f"{MINGW_GXX} {arguments.replace(',--icf=all', '')} -o {output} -Wl,-Map={output}.map,--no-demangle,--dependency-file={output}.d")
    words = lab.read(f"{output}.d").decode().split("\n\n")[0].split()
    inputs = list({os.path.normpath(word): None for word in words if word.endswith((".o", ".a"))})
    if linker == LLD:
        folder = os.path.dirname(lab.sh(f"{MINGW_GXX} -print-libgcc-file-name"))
        driver = f"clang++-22 --target=x86_64-w64-mingw32 -fuse-ld=lld -B/usr/lib/llvm-22/bin -L{folder}"
        lab.sh(f"{driver} {arguments} -lpthread -o {output} -Wl,-Map={output}.map,--no-demangle")
    return Truth(lab, output, inputs)


RUNTIME = "__gxx_personality_seh0 __CxxFrameHandler3 __std_terminate __emutls_get_address __chkstk ___chkstk_ms".split()


def build(lab, seed, compilers):
    """One of the generated programs, with what stands in for the runtime of Windows."""
    need("llvm-ranlib-22")
    inputs = generated.build(lab, seed, compilers, "")
    stubs = "".join(f"long {name}(long n) {{ return n * {n + 71}; }}\n" for n, name in enumerate(RUNTIME))
    lab.compile("runtime.c", f"{stubs}int _tls_index = 3, _fltused = 5;\n", "-w -fno-builtin", compilers[0])
    lab.sh("llvm-ranlib-22 libu.a")
    return ["runtime.o", *inputs]
