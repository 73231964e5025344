"""The stored format: golden bytes through the server, and a second reader,
which follows docs/storage.md and shares no code with the extension."""

import pytest

from harness.process import CHECKOUT

GOLDEN = sorted(CHECKOUT.glob("test/golden/*.stored"))
each_golden_file = pytest.mark.parametrize(
    "path", GOLDEN, ids=lambda path: path.stem)


def bits(data, low_first=False):
    return "".join(f"{byte:08b}"[::-1 if low_first else 1] for byte in data)


def fields(string, width):
    return [string[at:at + width]
            for at in range(0, len(string) - width + 1, width)]


def read_runs(body):
    registers, rest = [], iter(body)
    for byte in rest:
        if byte >= 0x80:
            registers += [(byte >> 2 & 31) + 1] * (byte % 4 + 1)
        elif byte >= 0x40:
            registers += [0] * ((byte - 0x40) * 256 + next(rest) + 1)
        else:
            registers += [0] * (byte + 1)
    return registers


def read_rice(body, count, has_low_bits):
    counts, rest = {}, iter(body[2:])
    for value in range(body[0], body[1] + 1):
        counts[value] = 0
        for place, byte in enumerate(rest):
            counts[value] += byte % 128 << 7 * place
            if byte < 128:
                break
    values = sorted(counts, key=lambda value: (-counts[value], value))
    codes = bits(rest, low_first=True)
    low_bits = codes[:count] if has_low_bits else ""
    symbols = [len(zeros) for zeros in codes[len(low_bits):].split("1")[:-1]]
    if has_low_bits:
        symbols = [2 * high + int(low) for high, low in zip(symbols, low_bits)]
    return [values[symbol] for symbol in symbols]


def read_content(sketch):
    """The registers, or else the body, of a stored or a wire sketch."""
    if sketch.startswith(b"HYLL\1"):
        return read_runs(sketch[16:])
    if sketch.startswith(b"HYLL\0"):
        return [int(field[::-1], 2)
                for field in fields(bits(sketch[16:], low_first=True), 6)]
    encoding, body = sketch[0] % 16, sketch[3:]
    log2m, regwidth = sketch[1] % 32, sketch[1] // 32 + 1
    registers = [0] * 2 ** log2m
    if encoding == 1:
        return registers
    if encoding == 3:
        for entry in fields(bits(body), log2m + regwidth):
            registers[int(entry[:log2m], 2)] |= int(entry[log2m:], 2)
        return registers
    if encoding == 4:
        return [int(field, 2) for field in fields(bits(body), regwidth)]
    if encoding == 5:
        return read_runs(body)
    if encoding in (6, 7):
        return read_rice(body, len(registers), encoding == 7)
    return body


@each_golden_file
def test_the_specification_reads_golden_bytes(path):
    wire = path.with_suffix(".wire").read_bytes()
    assert read_content(path.read_bytes()) == read_content(wire)


def test_the_server_reads_and_writes_golden_bytes(db):
    db.execute("""
        CREATE FUNCTION as_stored(bytea) RETURNS hll
            LANGUAGE internal STRICT AS 'byteasend';
        CREATE FUNCTION stored_bytes(hll) RETURNS bytea
            LANGUAGE internal STRICT AS 'byteasend'
    """)
    assert GOLDEN
    for path in GOLDEN:
        stored = path.read_bytes()
        wire = path.with_suffix(".wire").read_bytes()
        assert db.row("SELECT as_stored(%s)::bytea, stored_bytes(%s::hll)",
                      (stored, wire)) == (wire, stored), path.stem
