"""A replay's state, events and input as NumPy columns."""

import ctypes
import json
import os
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reprise import _native
from reprise._native import FilePath

Columns = dict[str, NDArray[Any]]


def _column(description: dict[str, Any], data: bytearray) -> NDArray[Any]:
    if description["type"] == "text":
        return np.array(description["texts"], str)[np.frombuffer(data, np.uint32)]
    values = np.frombuffer(data, description["type"])
    return values if description["width"] == 1 else values.reshape(-1, description["width"])


class Replay:
    """Each method reads the file once, and gives columns of equal length by name."""

    def __init__(self, path: FilePath, *, library: FilePath | None = None) -> None:
        self.path = os.path.abspath(path)
        os.stat(self.path)
        self._library = _native.load(library)
        summary = self._read(what="summary")[0]
        self.game: str = summary["game"]
        self.seed: int = summary["seed"]
        self.tick_rate: int = summary["tick_rate"]
        self.ticks: int = summary["ticks"]
        self.status: str = summary["status"]
        self.settings: dict[str, str] = summary["settings"]
        self.result: dict[str, Any] | None = summary["result"]

    def state(self, fields: Sequence[str] = ("Transform.position",), every: int = 1) -> Columns:
        """A row for each entity that has any of the fields, on ticks 0, `every` and so on."""
        every = _native.whole_number("every", every, 1, 2**32 - 1)
        return self._columns(what="state", fields=_native.listed(fields), every=every)

    def events(self, name: str | None = None) -> Columns:
        """The tick and name of every event, or else the fields of those of one name."""
        return self._columns(what="events", name=name or "")

    def inputs(self) -> Columns:
        """A row for each line of the replay's input script."""
        return self._columns(what="inputs")

    def _columns(self, **request: object) -> Columns:
        missing, parts = self._read(**request)
        if missing:
            warnings.warn(
                f"this build lacks {', '.join(missing)}, so not all of {self.path} was compared",
                stacklevel=3,
            )
        return {description["name"]: _column(description, data) for description, data in parts}

    def _read(self, **request: object) -> tuple[Any, list[tuple[Any, bytearray]]]:
        parts: list[tuple[Any, bytearray]] = []
        # An exception cannot pass through the library.
        errors: list[BaseException] = []

        def take(description: bytes, address: int | None, size: int) -> None:
            try:
                data = bytearray((ctypes.c_char * size).from_address(address or 0))
                parts.append((json.loads(description), data))
            except BaseException as error:
                errors.append(error)

        text = _native.as_json({"path": self.path, **request})
        answer = self._library.call("read_replay", text, _native.TakeColumn(take))
        if errors:
            raise errors[0]
        return answer, parts
