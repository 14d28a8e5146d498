"""Decodes state and events, as docs/replication.md and protocol.md say. Part of client.py."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]  # by leaf path, such as "position.x"

# The bits of each kind of leaf, negative for the kinds that have a sign.
BITS = {
    **{f"Int{bits}": -bits for bits in (8, 16, 32, 64)},
    **{f"Uint{bits}": bits for bits in (8, 16, 32, 64)},
    **dict(Boolean=8, Fixed=-64, Angle=-16, Entity=32, Timer=32, Name=32, Random=64),
}
COARSE_STEP = {"Fixed": 256, "Angle": 16}
UNIT = {"Fixed": 1 / 65536, "Angle": 360 / 65536}  # metres and degrees
REMOVE, COARSE = 1, 3


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.at = 0

    def more(self) -> bool:
        return self.at < len(self.data)

    def take(self, count: int) -> bytes:
        start, end = self.at, self.at + count
        if end > len(self.data):
            raise ValueError("a message is cut short")
        self.at = end
        return self.data[start:end]

    def varint(self) -> int:
        value = shift = 0
        while (byte := self.take(1)[0]) & 0x80:
            value |= (byte & 0x7F) << shift
            shift += 7
        return value | byte << shift

    def signed_varint(self) -> int:
        value = self.varint()
        return ~(value >> 1) if value & 1 else value >> 1


def leaves(node: Any, path: str, kinds: dict[int, str]) -> Iterator[tuple[str, str]]:
    """The path and kind of each leaf under a Field of the description."""
    kind = kinds[node.Kind()]
    if kind in ("Record", "Vector"):
        for child in map(node.Children, range(node.ChildrenLength())):
            yield from leaves(child, f"{path}.{child.Name().decode()}".lstrip("."), kinds)
    elif kind in ("Array", "List"):
        if kind == "List":
            yield f"{path}.size", "Uint16"
        for index in range(node.Count()):
            yield from leaves(node.Children(0), f"{path}[{index}]", kinds)
    elif kind == "Optional":
        yield f"{path}.present", "Boolean"
        yield from leaves(node.Children(0), f"{path}.value", kinds)
    else:
        yield path, kind


def wrapped(value: int, bits: int) -> int:
    lowest = -(1 << (-bits - 1)) if bits < 0 else 0
    return (value - lowest) % (1 << abs(bits)) + lowest


@dataclass
class Table:
    kinds: dict[str, str]  # of the leaves, in order
    rows: dict[int, Row] = field(default_factory=dict)

    def change(self, key: int, coarse: bool, payload: Reader) -> None:
        if key not in self.rows:
            self.rows[key] = {
                path: "" if kind == "Text" else 0 for path, kind in self.kinds.items()
            }
        row, mask = self.rows[key], payload.varint()
        for index, (path, kind) in enumerate(self.kinds.items()):
            if not mask >> index & 1:
                continue
            if kind == "Text":
                row[path] = payload.take(payload.varint()).decode()
            else:
                step = COARSE_STEP.get(kind, 1) if coarse else 1
                row[path] = wrapped(row[path] + payload.signed_varint() * step, BITS[kind])

    def read(self, key: int) -> Row:
        """In metres and degrees."""
        row = self.rows[key]
        return {
            path: row[path] * UNIT[kind] if kind in UNIT else row[path]
            for path, kind in self.kinds.items()
        }


class Replica:
    def __init__(self, description: Any, kinds: dict[int, str]) -> None:
        records = (description.Tables(index).Row() for index in range(description.TablesLength()))
        self.tables = {row.Name().decode(): Table(dict(leaves(row, "", kinds))) for row in records}

    def apply(self, payload: Reader, has_baseline: bool) -> None:
        """On TCP a baseline is always the snapshot before, so rows change in place."""
        tables = list(self.tables.values())
        for table in [] if has_baseline else tables:
            table.rows.clear()
        while payload.more():
            table, key = tables[payload.varint()], 0
            while head := payload.varint():
                key += head >> 2
                if head & 3 == REMOVE:
                    del table.rows[key]
                else:
                    table.change(key, head & 3 == COARSE, payload)

    def rows(self, component: str) -> dict[int, Row]:
        """By entity, in metres and degrees."""
        table = self.tables[component]
        return {key: table.read(key) for key in table.rows}


class Events:
    def __init__(self, description: Any, kinds: dict[int, str], cursor: int) -> None:
        records = map(description.Events, range(description.EventsLength()))
        self.types = [(row.Name().decode(), dict(leaves(row, "", kinds))) for row in records]
        self.cursor = cursor  # the first tick whose events we lack
        self.heard: list[dict[str, Any]] = []

    def apply(self, batch: Reader) -> None:
        end = batch.varint()
        tick = end - batch.varint()
        if not tick <= self.cursor < end:
            return
        while batch.more():
            tick += batch.varint()
            head = batch.varint()
            name, kinds = self.types[head >> 1]
            fields = Table(kinds)
            fields.change(0, bool(head & 1), batch)
            if tick >= self.cursor:
                self.heard.append({"tick": tick, "event": name, "fields": fields.read(0)})
        self.cursor = end
