"""Find what LLVM is known to miscompile on AVR, in a listing from `avr-objdump -dr --no-show-raw-insn`."""

import re
from collections.abc import Callable
from dataclasses import dataclass

STATUS_REGISTER = "0x3f"
SKIPS = {"cpse", "sbrc", "sbrs", "sbic", "sbis"}
JUMPS = {"rjmp", "jmp"}
RETURNS = {"ret", "reti", "ijmp"}


@dataclass
class Instruction:
    """`jumps_to` is an offset in the same function."""

    offset: int
    name: str
    operands: list[str]
    jumps_to: int | None = None


def functions(listing: str) -> list[tuple[str, list[Instruction]]]:
    """Each function's name and code. A function has a section of its own, so its offsets start at 0."""
    found: list[tuple[str, list[Instruction]]] = []
    for line in listing.splitlines():
        if header := re.fullmatch(r"\w+ <(.+)>:", line):
            found.append((header[1], []))
        elif parts := re.match(r" *(\w+):\t([a-z]+)([^;]*)", line):
            offset, name, operands = parts.groups()
            found[-1][1].append(Instruction(int(offset, 16), name, operands.replace(",", " ").split()))
        elif jump := re.search(r"R_AVR_(?:\d+_PCREL|CALL)\t\.text\S*\+0x(\w+)", line):
            found[-1][1][-1].jumps_to = int(jump[1], 16)
    return found


def inverts_a_carry(code: list[Instruction]) -> bool:
    """Whether an addition and a subtraction share a carry.

    AVR cannot add a constant, so LLVM subtracts its negative, which inverts the carry. If the higher
    bytes of the same sum are then added from registers, the result is wrong.
    """
    sets_carry = ""
    for instruction in code:
        name = instruction.name
        if name not in ("add", "adc", "sub", "subi", "sbc", "sbci"):
            continue
        target, source = instruction.operands
        # Arithmetic on the frame pointer saves and restores the flags, and `adc` of one register is a rotation.
        if target in ("r28", "r29") or (name == "adc" and target == source):
            continue
        if (sets_carry, name) in {("subi", "adc"), ("sbci", "adc"), ("add", "sbci"), ("adc", "sbci")}:
            return True
        sets_carry = name
    return False


def loses_a_product(code: list[Instruction]) -> bool:
    """Whether some path computes with r0 while it holds the saved flags.

    A multiplication leaves its low byte in r0. To reach a variable that is over 63 bytes into the frame,
    LLVM saves the flags there, even if the product has yet to be read.
    """
    index_of = {instruction.offset: i for i, instruction in enumerate(code)}
    waiting = [i + 1 for i, step in enumerate(code) if (step.name, step.operands) == ("in", ["r0", STATUS_REGISTER])]
    seen = {len(code)}
    while waiting:
        if (i := waiting.pop()) in seen:
            continue
        seen.add(i)
        step = code[i]
        if step.operands[1:] == ["r0"] and step.operands[0] != STATUS_REGISTER:
            return True
        if "mul" in step.name or "call" in step.name or step.name in RETURNS or step.operands[:1] == ["r0"]:
            continue
        if step.jumps_to in index_of:
            waiting.append(index_of[step.jumps_to])
        if step.name not in JUMPS:
            waiting += [i + 1, i + 2] if step.name in SKIPS else [i + 1]
    return False


@dataclass
class Fault:
    """`example` is assembly that has the fault, to show that the search works."""

    name: str
    is_in: Callable[[list[Instruction]], bool]
    example: str


FAULTS = [
    Fault("an inverted carry", inverts_a_carry, "subi r24, 255\nadc r25, r1"),
    Fault(
        "a lost product",
        loses_a_product,
        "mul r20, r25\nin r0, 0x3f\nout 0x3f, r0\nbrne 1f\nret\n1: rjmp 2f\nret\n2: mov r10, r0",
    ),
]
