"""Writes Outlook's `.msg` and `winmail.dat`. Properties are given by number: text, bytes, or a whole number."""

import struct

_END, _NONE = 0xFFFFFFFE, 0xFFFFFFFF


def msg_storage(properties, attachments=(), recipients=(), header=32):
    """A dict as a property's value is an embedded storage, and a pair is a type with its bytes."""
    storage, table = {}, bytes(header)
    for tag, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HH4xQ", 0x40 if value >> 32 else 3, tag, value)
        else:
            kind, data = _typed(value)
            storage[f"__substg1.0_{tag:04X}{kind:04X}"] = data
    for prefix, rows in (("attach", attachments), ("recip", recipients)):
        storage |= {f"__{prefix}_version1.0_#{at:08X}": msg_storage(row, header=8) for at, row in enumerate(rows)}
    return storage | {"__properties_version1.0": table}


def msg(properties, attachments=(), recipients=()):
    return compound_file(msg_storage(properties, attachments, recipients))


def compound_file(root):
    entries, small, large = [], [], []

    def add(name, node, kind):
        entry = {"name": name, "kind": kind, "right": _NONE, "child": _NONE, "start": _END, "size": 0}
        entries.append(entry)
        holder, link = entry, "child"
        for child, value in node.items() if isinstance(node, dict) else ():
            holder[link] = len(entries)
            holder, link = add(child, value, 1 if isinstance(value, dict) else 2), "right"
        if kind == 2 and node:
            (small if len(node) < 4096 else large).append((entry, node))
        return entry

    def lay(streams, unit):
        table, body = [], b""
        for entry, data in streams:
            count = -(-len(data) // unit)
            entry.update(start=len(table), size=len(data))
            table += [*range(len(table) + 1, len(table) + count), _END]
            body += data.ljust(count * unit, b"\0")
        return table, body

    def packed(table):
        return struct.pack(f"<{len(table)}I", *table) + b"\xff" * (-len(table) * 4 % 512)

    def row(entry):
        name = entry["name"].encode("utf-16-le")
        values = (entry["kind"], 1, _NONE, entry["right"], entry["child"], entry["start"], entry["size"])
        return struct.pack("<64sHBBIII36xIQ", name, len(name) + 2, *values)

    top, mini_table, directory = add("Root Entry", root, 5), {}, {}
    table, body = lay(small, 64)
    streams = [*large, (top, body), (mini_table, packed(table))]
    lay(streams, 512)
    table, body = lay([*streams, (directory, b"".join(map(row, entries)))], 512)
    count = len(table) // 127 + 1
    places = [*range(len(table), len(table) + count), *[_NONE] * (109 - count)]
    counts = (0, count, directory["start"], 0, 4096, mini_table["start"], mini_table["size"] // 512, _END, 0)
    head = struct.pack("<8s16x5H6x9I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *counts)
    return head + struct.pack("<109I", *places) + body + packed([*table, *[0xFFFFFFFD] * count])


def tnef(*attributes):
    return b"\x78\x9f\x3e\x22\x01\x00" + b"".join(attributes)


def tnef_attribute(number, data, level=1):
    return struct.pack("<BII", level, number, len(data)) + data + struct.pack("<H", sum(data) & 0xFFFF)


def tnef_properties(properties):
    rows = b""
    for tag, value in properties.items():
        kind, data = _typed(value)
        named = bytes(16) + struct.pack("<II", 0, 1) if tag >= 0x8000 else b""
        rows += struct.pack("<HH", kind, tag) + named + struct.pack("<II", 1, len(data)) + data + bytes(-len(data) % 4)
    return struct.pack("<I", len(properties)) + rows


def tnef_file(title, data, properties=None):
    attributes = {0x69002: bytes(14), 0x18010: title + b"\0", 0x6800F: data, 0x69005: tnef_properties(properties or {})}
    return b"".join(tnef_attribute(number, value, level=2) for number, value in attributes.items())


def _typed(value):
    if isinstance(value, str):
        return 0x1F, value.encode("utf-16-le")
    return value if isinstance(value, tuple) else (0x0D if isinstance(value, dict) else 0x102, value)
