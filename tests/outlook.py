"""Outlook .msg files, written by hand from the published layouts of the message and of its compound file."""

import struct

SUBJECT, SENDER, SENDER_ADDRESS, SENT, BODY, RTF, HTML = 0x37, 0xC1A, 0xC1F, 0x39, 0x1000, 0x1009, 0x1013
NOVEMBER_3 = 134_381_700_000_000_000  # 2026-11-03 09:00 UTC, in tenths of a microsecond since 1601.
_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def outlook(body, attachments=()):
    """Write a message. `body` has its properties, and an attachment's data may be the `body` of another message."""
    return _compound(_message(body, attachments, 32))


def _message(body, attachments, header_size):
    usual = {SUBJECT: "Coûts", SENDER: "Depot", SENDER_ADDRESS: "depot@example.org", SENT: NOVEMBER_3}
    storage = _properties(usual | body, header_size)
    storage["__recip_version1.0_#00000000"] = _properties({0x3001: "Lee, Ann", 0x39FE: "ann@example.org", 0xC15: 1}, 8)
    for number, (name, data) in enumerate(attachments):
        if isinstance(data, dict):
            attached = _properties({0x3001: name, 0x3705: 5}, 8) | {"__substg1.0_3701000D": _message(data, (), 24)}
        else:
            attached = _properties({0x3707: name, 0x3705: 1, 0x3701: data}, 8)
        storage[f"__attach_version1.0_#{number:08X}"] = attached
    return storage


def _properties(values, header_size):
    storage, table = {}, bytes(header_size)
    for number, value in values.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40 if value > 2**32 else 3, number, 6, value)
        else:
            kind, data = (0x1F, value.encode("utf-16-le")) if isinstance(value, str) else (0x102, value)
            storage[f"__substg1.0_{number:04X}{kind:04X}"] = data
            table += struct.pack("<HHIQ", kind, number, 6, len(data))
    return storage | {"__properties_version1.0": table}


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.chain = size, b"", []

    def add(self, data):
        start, count = len(self.chain), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.chain += [*range(start + 1, start + count), _END][:count]
        return start if count else _END

    def table(self):
        return struct.pack(f"<{len(self.chain)}I", *self.chain)


def _compound(root):
    large, small, entries = _Sectors(512), _Sectors(64), []

    def add(name, value, sibling):
        entries.append(None)
        number, child, start, size = len(entries) - 1, _FREE, 0, 0
        if isinstance(value, dict):
            for inner in sorted(value, key=lambda key: (len(key), key.upper()), reverse=True):
                child = add(inner, value[inner], child)
        else:
            start, size = (small if len(value) < 4096 else large).add(value), len(value)
        kind = 5 if not number else 1 if isinstance(value, dict) else 2
        if not number:
            start, size = large.add(small.data), len(small.data)
        fields = (name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, _FREE, sibling, child, start, size)
        entries[number] = struct.pack("<64sHBBIII36xIQ", *fields)
        return number

    add("Root Entry", root, _FREE)
    small_table, directory = large.add(small.table()), large.add(b"".join(entries))
    first, count = len(large.chain), len(large.chain) // 127 + 1
    large.chain += [0xFFFFFFFD] * count
    sizes = (0x3E, 3, 0xFFFE, 9, 6, count, directory, 4096, small_table, -(-len(small.table()) // 512), _END, 0)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10xII4x5I", *sizes)
    header += struct.pack(f"<{count}I", *range(first, first + count))
    return header.ljust(512, b"\xff") + large.data + large.table().ljust(512 * count, b"\xff")
