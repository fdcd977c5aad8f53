"""Cycles of a trace in llvm-mca's model of a core."""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from functools import cache

from .trace import Block, Instruction, Row, TraceError

TRIPLES = {"a64": "aarch64", "arm": "armv8a", "thumb": "thumbv8a"}
FEATURES = {"a64": "+v8.4a,+aes,+sha2,+sha3", "arm": "+neon,+crypto", "thumb": "+neon,+crypto"}
CALL = re.compile(r"^bl(r|x)?(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)? (\S+)$", re.MULTILINE)
# Cores fuse AESE with the AESMC after it. The model does not, so it gets only the first.
AES_PAIR = re.compile(r"^(aes[ed] (v\d+)\b.*)\naesi?mc \2\b\S* \2\b.*$", re.MULTILINE)
# How many blocks to keep on each side of the part in which two runs differ.
CONTEXT = 16


def _llvm(tool: str, isa: str, options: list[str], text: str) -> subprocess.CompletedProcess[str]:
    program = shutil.which(f"{tool}-19") or shutil.which(tool)
    if not program:
        raise TraceError(f"{tool} not found (run tools/setup llvm)")
    triple = "-mtriple" if tool == "llvm-mca" else "-triple"
    command = [program, f"{triple}={TRIPLES[isa]}", f"-mattr={FEATURES[isa]}", *options]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


@cache
def disassemble(code: tuple[Instruction, ...]) -> list[str]:
    text = "\n".join(" ".join(map(hex, instruction.code)) for instruction in code)
    result = _llvm("llvm-mc", code[0].isa, ["--disassemble"], text)
    lines = [" ".join(re.split("//|@", line)[0].split()) for line in result.stdout.splitlines()]
    lines = [line for line in lines if line and line[0] != "."]
    if len(lines) != len(code):
        raise TraceError(f"llvm-mc could not decode the trace:\n{result.stderr[:600]}")
    return lines


def _as_jump(call: re.Match[str]) -> str:
    """llvm-mca charges a call 100 cycles, but here the callee follows in the trace."""
    if call[3].startswith("#"):
        return f"b{call[2] or ''} #0"
    return f"{'br' if call[1] == 'r' else 'bx'}{call[2] or ''} {call[3]}"


def _cycles(blocks: Sequence[Block], core: str) -> int:
    lines, isa = [], "a64"
    for block in blocks:
        if block.code[0].isa != isa:
            isa = block.code[0].isa
            lines.append(f".{isa}")
        lines += disassemble(block.code)
    source = AES_PAIR.sub(r"\1", CALL.sub(_as_jump, "\n".join(lines)))
    options = [f"-mcpu={core}", "-iterations=1", "-all-views=false", "-summary-view"]
    options.append("-skip-unsupported-instructions=any")
    result = _llvm("llvm-mca", "a64" if isa == "a64" else "thumb", options, source)
    found = re.search(r"Instructions: +(\d+)\nTotal Cycles: +(\d+)", result.stdout)
    if not found or "not a recognized processor" in result.stderr:
        raise TraceError(f"llvm-mca cannot model {core}:\n{result.stderr[:600]}")
    given = sum(line[0] != "." for line in source.splitlines())
    if int(found[1]) < 0.97 * given:
        print(f"warning: the {core} model skips {given - int(found[1])} of {given}", file=sys.stderr)
    return int(found[2])


def modelled_cycles(row: Row, core: str) -> float:
    """Cycles a byte. What the two runs share at either end is left out, to save time."""
    short, long = row.short, row.long
    head = next((i for i in range(len(short)) if short[i] != long[i]), len(short))
    rest = len(short) - head
    tail = next((i for i in range(rest) if short[-1 - i] != long[-1 - i]), rest)
    head, tail = max(0, head - CONTEXT), max(0, tail - CONTEXT)
    few, many = (_cycles(run[head : len(run) - tail], core) for run in (short, long))
    return (many - few) / row.bytes
