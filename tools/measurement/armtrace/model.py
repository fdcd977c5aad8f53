"""Cycles of a trace in llvm-mca's model of a core."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice, pairwise

from .trace import Block, Instruction, Row, TraceError

TRIPLES = {"a64": "aarch64", "arm": "armv8a", "thumb": "thumbv8a"}
FEATURES = {"a64": "+v8.4a,+aes,+sha2,+sha3", "arm": "+neon,+crypto", "thumb": "+neon,+crypto"}
CALL = re.compile(r"^bl(r|x)?(eq|ne|hs|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le)? (\S+)$", re.MULTILINE)
# Cores fuse AESE with the AESMC after it. The model does not, so it gets only the first.
AES_PAIR = re.compile(r"^(aes[ed] (v\d+)\b.*)\naesi?mc \2\b\S* \2\b.*$", re.MULTILINE)
# The fewest instructions in a stretch: more than any of the cores has in flight.
STRETCH = 400

Stretch = tuple[Block, ...]
_listings: dict[Block, list[str]] = {}
_cycles: dict[tuple[Stretch, str], int] = {}


def _llvm(tool: str, isa: str, options: list[str], text: str) -> subprocess.CompletedProcess[str]:
    program = shutil.which(f"{tool}-19") or shutil.which(tool)
    if not program:
        raise TraceError(f"{tool} not found (run tools/setup llvm)")
    triple = "-mtriple" if tool == "llvm-mca" else "-triple"
    command = [program, f"{triple}={TRIPLES[isa]}", f"-mattr={FEATURES[isa]}", *options]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def _learn(blocks: Iterable[Block]) -> None:
    """Disassembles the blocks that are new, all at once, since llvm-mc is slow to start."""
    new = set(blocks) - _listings.keys()
    for isa in {block.code[0].isa for block in new}:
        alike = [block for block in new if block.code[0].isa == isa]
        code = [" ".join(map(hex, instruction.code)) for block in alike for instruction in _whole(block)]
        result = _llvm("llvm-mc", isa, ["--disassemble"], "\n".join(code))
        lines = [" ".join(re.split("//|@", line)[0].split()) for line in result.stdout.splitlines()]
        lines = [line for line in lines if line and line[0] != "."]
        if len(lines) != len(code):
            raise TraceError(f"llvm-mc could not decode the trace:\n{result.stderr[:600]}")
        rest = iter(lines)
        for block in alike:
            _listings[block] = list(islice(rest, len(_whole(block))))[: len(block.code)]


def _whole(block: Block) -> tuple[Instruction, ...]:
    """A Thumb block may end among conditional instructions. No-ops keep the next one out of them."""
    return block.code + (Instruction("thumb", b"\x00\xbf"),) * (4 if block.code[0].isa == "thumb" else 0)


def disassemble(block: Block) -> list[str]:
    _learn([block])
    return _listings[block]


def _as_jump(call: re.Match[str]) -> str:
    """llvm-mca charges a call 100 cycles, but here the callee follows in the trace."""
    if call[3].startswith("#"):
        return f"b{call[2] or ''} #0"
    return f"{'br' if call[1] == 'r' else 'bx'}{call[2] or ''} {call[3]}"


def _source(blocks: Stretch) -> str:
    lines, isa = [], "a64"
    for block in blocks:
        if block.code[0].isa != isa:
            isa = block.code[0].isa
            lines.append(f".{isa}")
        lines += _listings[block]
    return AES_PAIR.sub(r"\1", CALL.sub(_as_jump, "\n".join(lines)))


@cache
def _warn_of_skips(core: str) -> None:
    print(f"warning: the {core} model skips over 3% of the instructions of some rows", file=sys.stderr)


def _simulate(stretches: Iterable[Stretch], core: str) -> None:
    """Finds the cycles of those that are new, each from an idle core."""
    new = [stretch for stretch in set(stretches) if stretch and (stretch, core) not in _cycles]
    if not new:
        return
    _learn(block for stretch in new for block in stretch)
    source = "".join(f"# LLVM-MCA-BEGIN\n{_source(stretch)}\n# LLVM-MCA-END\n" for stretch in new)
    options = [f"-mcpu={core}", "-iterations=1", "-all-views=false", "-summary-view"]
    options.append("-skip-unsupported-instructions=any")
    result = _llvm("llvm-mca", "a64" if new[0][0].code[0].isa == "a64" else "thumb", options, source)
    found = re.findall(r"Instructions: +(\d+)\nTotal Cycles: +(\d+)", result.stdout)
    if len(found) != len(new) or "not a recognized processor" in result.stderr:
        raise TraceError(f"llvm-mca cannot model {core}:\n{result.stderr[:600]}")
    given = sum(line[0] not in ".#" for line in source.splitlines())
    if sum(int(count) for count, _ in found) < 0.97 * given:
        _warn_of_skips(core)
    _cycles.update({(stretch, core): int(cycles) for stretch, (_, cycles) in zip(new, found, strict=True)})


def _stretches(run: list[Block]) -> Iterator[Stretch]:
    """An empty stretch, and then the run."""
    start = size = 0
    yield ()
    for end, block in enumerate(run, 1):
        size += len(block.code)
        if size >= STRETCH or end == len(run):
            yield tuple(run[start:end])
            start, size = end, 0


def modelled_cycles(row: Row, core: str) -> float:
    """Cycles a byte.

    llvm-mca is slow, and a run is mostly repeats. So it is cut into stretches, each costs what it
    adds to the one before it, and each such pair is simulated once.
    """
    extra = Counter(pairwise(_stretches(row.long)))
    extra.subtract(pairwise(_stretches(row.short)))
    pairs = [(before, before + stretch, count) for (before, stretch), count in extra.items() if count]
    _simulate((stretch for before, both, _ in pairs for stretch in (before, both)), core)
    cycles = sum(count * (_cycles[both, core] - _cycles.get((before, core), 0)) for before, both, count in pairs)
    return cycles / row.bytes
