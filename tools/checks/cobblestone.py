"""The cases of tools/checks/cobblestone, which passes the path of our side's program.

Each side must open what the other seals, and refuse it once it is damaged, cut or extended, or with another key or
context. The exchange must first catch two planted faults.
"""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

# The linters' environment does not have this package.
import cryptography  # type: ignore[import-not-found]
from cryptography import cobblestone, exceptions

HEADER_LEN, CHUNK_LEN, TAG_LEN = 56, 16384, 16
# The longest has over 256 chunks, so its index carries into a second byte of the nonce.
MESSAGE_LENS = [0, 1, CHUNK_LEN - 1, CHUNK_LEN, CHUNK_LEN + 1, 2 * CHUNK_LEN, 100_000, 257 * CHUNK_LEN + 5]
CONTEXTS = [b"", "grüne Äpfel\0".encode(), bytes(range(256))]
PEER_REFUSED = 3


@dataclass(frozen=True)
class Side:
    """An implementation. Its functions take a key, a context and the data; `open` gives None for a refusal."""

    name: str
    seal: Callable[[bytes, bytes, bytes], bytes]
    open: Callable[[bytes, bytes, bytes], bytes | None]


def pyca_seal(key: bytes, context: bytes, plaintext: bytes) -> bytes:
    suite = cobblestone.Cobblestone128Encryptor if len(key) == 16 else cobblestone.Cobblestone256Encryptor
    encryptor = suite(key, context)
    return bytes(encryptor.update(plaintext) + encryptor.finalize())


def pyca_open(key: bytes, context: bytes, sealed: bytes) -> bytes | None:
    suite = cobblestone.Cobblestone128Decryptor if len(key) == 16 else cobblestone.Cobblestone256Decryptor
    decryptor = suite(key, context)
    try:
        return bytes(decryptor.update(sealed) + decryptor.finalize())
    except exceptions.InvalidTag:
        return None


def aeadkit(program: str) -> Side:
    def run(direction: str, key: bytes, context: bytes, data: bytes) -> subprocess.CompletedProcess[bytes]:
        command = [program, direction, str(len(key)), str(len(context))]
        return subprocess.run(command, input=key + context + data, stdout=subprocess.PIPE, check=False)

    def seal(key: bytes, context: bytes, plaintext: bytes) -> bytes:
        process = run("seal", key, context, plaintext)
        process.check_returncode()
        return process.stdout

    def open_stream(key: bytes, context: bytes, sealed: bytes) -> bytes | None:
        process = run("open", key, context, sealed)
        if process.returncode == PEER_REFUSED:
            return None
        process.check_returncode()
        return process.stdout

    return Side("aeadkit", seal, open_stream)


def flipped(data: bytes, index: int) -> bytes:
    changed = bytearray(data)
    changed[index] ^= 1
    return bytes(changed)


def faults(sender: Side, receiver: Side, key: bytes, context: bytes, plaintext: bytes) -> Iterator[str]:
    """Describe what the receiver gets wrong about one of the sender's streams."""
    sealed = sender.seal(key, context, plaintext)
    if receiver.open(key, context, sealed) != plaintext:
        yield "does not open the stream"
    last_chunk_len = len(plaintext) % CHUNK_LEN + TAG_LEN
    for change, arguments in {
        "another key": (flipped(key, -1), context, sealed),
        "another context": (key, context + b"\0", sealed),
        "a damaged commitment": (key, context, flipped(sealed, HEADER_LEN - 1)),
        "a damaged first chunk": (key, context, flipped(sealed, HEADER_LEN)),
        "a damaged last tag": (key, context, flipped(sealed, -1)),
        "no last chunk": (key, context, sealed[:-last_chunk_len]),
        "one byte less": (key, context, sealed[:-1]),
        "one byte more": (key, context, sealed + b"\0"),
    }.items():
        if receiver.open(*arguments) is not None:
            yield f"accepts {change}"


def main() -> None:
    ours, theirs = aeadkit(sys.argv[1]), Side(f"pyca/cryptography {cryptography.__version__}", pyca_seal, pyca_open)

    damaging = replace(ours, seal=lambda key, context, plaintext: flipped(ours.seal(key, context, plaintext), -1))
    credulous = replace(ours, open=lambda key, context, sealed: ours.open(key, context, sealed) or b"")
    for sender, receiver, fault in [
        (damaging, theirs, "does not open the stream"),
        (theirs, credulous, "accepts no last chunk"),
    ]:
        if fault not in faults(sender, receiver, bytes(32), b"", b"text"):
            sys.exit(f"cobblestone: a planted fault went unnoticed: {fault}")

    generator = random.Random(1)
    for sender, receiver in [(ours, theirs), (theirs, ours)]:
        for key_len in [16, 32]:
            cases = [(length, context) for length in MESSAGE_LENS for context in CONTEXTS]
            for length, context in cases:
                key, plaintext = generator.randbytes(key_len), generator.randbytes(length)
                if found := list(faults(sender, receiver, key, context, plaintext)):
                    case = f"Cobblestone-{8 * key_len}, {length} bytes, a context of {len(context)}"
                    sys.exit(f"cobblestone: {case}: {receiver.name} {', '.join(found)}")
            print(f"cobblestone: {len(cases)} Cobblestone-{8 * key_len} streams from {sender.name} to {receiver.name}")


if __name__ == "__main__":
    main()
