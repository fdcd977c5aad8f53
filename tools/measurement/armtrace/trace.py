"""The blocks of machine code that the program `counts` executes between its marks."""

import re
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

MARK = "counts_mark"
OPCODE = re.compile(r"0x[0-9a-f]+:  ([0-9a-f]{8}|[0-9a-f]{4}(?: [0-9a-f]{4})?)  ")


class TraceError(Exception):
    """A failure whose message is all that the user needs."""


class Instruction(NamedTuple):
    isa: str  # a64, arm or thumb
    code: bytes


@dataclass(frozen=True, eq=False)
class Block:
    """Instructions that always run together."""

    function: str
    code: tuple[Instruction, ...]


@dataclass(frozen=True)
class Row:
    """Two runs of the same work, of which the long one takes `bytes` more."""

    name: str
    bytes: int
    short: list[Block]
    long: list[Block]

    @property
    def instructions(self) -> float:
        short, long = (sum(len(block.code) for block in run) for run in (self.short, self.long))
        return (long - short) / self.bytes


def _cut(isa: str, code: bytes) -> Iterator[Instruction]:
    """QEMU's own cuts slip in long Thumb blocks."""
    start = 0
    while start < len(code):
        size = 2 if isa == "thumb" and code[start + 1] < 0xE8 else 4
        yield Instruction(isa, code[start : start + size])
        start += size


def _executed(log: Iterable[str], wide_isa: str) -> Iterator[Block]:
    """A block is listed once, when QEMU translates it, and then named each time that it runs."""
    blocks: dict[str, Block] = {}
    code, isa = b"", wide_isa
    for line in log:
        if line.startswith("Trace "):
            if code:
                function = line.rpartition("]")[2].strip()
                blocks[line], code = Block(function, tuple(_cut(isa, code))), b""
            if line not in blocks:
                raise TraceError("this QEMU logs no opcodes (it was built without Capstone)")
            yield blocks[line]
        elif line.startswith("IN:"):
            code = b""
        elif found := OPCODE.match(line):
            units = found[1].split()
            isa = wide_isa if len(units[0]) == 8 else "thumb"
            code += b"".join(bytes.fromhex(unit)[::-1] for unit in units)


def _between_marks(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    run: list[Block] = []
    for block in blocks:
        if block.function != MARK:
            run.append(block)
        elif run:
            yield run
            run = []


def trace_rows(qemu: list[str], program: Path) -> Iterator[Row]:
    with tempfile.NamedTemporaryFile("r", errors="replace") as log:
        command = [*qemu, "-d", "in_asm,exec,nochain", "-D", log.name, str(program)]
        result = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
        if result.returncode:
            raise TraceError(f"{program} ended with status {result.returncode}")
        runs = _between_marks(_executed(log, "a64" if "aarch64" in qemu[0] else "arm"))
        for line in result.stdout.splitlines():
            name, extra_bytes = line.rsplit(None, 1)
            _, short, long = (next(runs, None) for _ in range(3))
            if short is None or long is None:
                raise TraceError(f"the trace lacks a call of {MARK}")
            yield Row(name, int(extra_bytes), short, long)
