"""Loads a game's library. Its functions are those of native/api.hpp, and release the GIL."""

import ctypes
import functools
import json
import operator
import os
import struct
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reprise.errors import GameError, LibraryError, ReplayError

FilePath = str | os.PathLike[str]
Floats = NDArray[np.float32]

BUNDLED = Path(__file__).resolve().with_name("libgames.so")
TakeColumn = ctypes.CFUNCTYPE(None, ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t)

_TEXT, _POINTER = ctypes.c_char_p, ctypes.c_void_p
_ARGUMENTS: dict[str, list[Any]] = {
    "open_batch": [_TEXT, _POINTER],
    "reset": [_POINTER] * 4,
    "step": [_POINTER] * 7,
    "replay_of": [_POINTER, ctypes.c_size_t],
    "close_batch": [_POINTER],
    "open_player": [_TEXT, _POINTER],
    "observe": [_POINTER, _TEXT, _POINTER],
    "act": [_POINTER] * 2,
    "close_player": [_POINTER],
    "read_replay": [_TEXT, TakeColumn],
}


def _is_cut_short(path: Path) -> bool:
    """To load such a file would kill the process. A whole one ends with its table of sections."""
    with path.open("rb") as file:
        header = file.read(64)
    if len(header) < 64 or not header.startswith(b"\x7fELF\x02"):
        return False
    offset, size, count = struct.unpack_from("=Q10xHH", header, 40)
    return bool(offset + size * count > path.stat().st_size)


def _open(path: Path) -> tuple[ctypes.CDLL, str]:
    try:
        if _is_cut_short(path):
            raise OSError("it is cut short")
        library = ctypes.CDLL(str(path))
        release = library.reprise_python_release
    except OSError as error:
        raise LibraryError(f"cannot load the library '{path}': {error}") from None
    except AttributeError:
        raise LibraryError(f"'{path}' was not made by reprise_add_python_game") from None
    release.restype = _TEXT
    return library, release().decode(errors="replace")


class Library:
    def __init__(self, path: Path) -> None:
        library, release = _open(path)
        if release != (own := _open(BUNDLED)[1]):
            raise LibraryError(
                f"'{path}' was built with Reprise {release}, and this package is {own}: "
                "build it again with this release"
            )
        self._functions = {name: library[f"reprise_python_{name}"] for name in _ARGUMENTS}
        for name, function in self._functions.items():
            function.argtypes, function.restype = _ARGUMENTS[name], _TEXT

    def call(self, name: str, *arguments: object) -> Any:
        """Gives the function's answer, or raises its error."""
        text = self._functions[name](*arguments)
        if text is None:
            return None
        answer = json.loads(text)
        if isinstance(answer, dict) and "error" in answer:
            raise _exception_for(answer)
        return answer

    def open(self, kind: str, options: dict[str, object]) -> tuple[ctypes.c_void_p, Any]:
        """Makes a "batch" or a "player". Gives its handle, and what it observes and does."""
        handle = ctypes.c_void_p()
        spaces = self.call(f"open_{kind}", as_json(options), ctypes.byref(handle))
        return handle, spaces


def _exception_for(answer: dict[str, Any]) -> Exception:
    kind, message = answer["error"], answer["message"]
    if kind == "match":
        return GameError(message, answer["match"], answer["replay"] or None)
    if kind == "replay":
        return ReplayError(message, answer["status"])
    kinds: dict[str, type[Exception]] = {"input": ValueError, "io": OSError, "memory": MemoryError}
    return kinds.get(kind, RuntimeError)(message)


_library_at = functools.cache(Library)


def load(path: FilePath | None) -> Library:
    return _library_at(BUNDLED if path is None else Path(path).resolve())


def address_of(array: NDArray[Any]) -> int:
    """Of a writable, contiguous array. `array.ctypes.data` takes four times as long."""
    return ctypes.addressof(ctypes.c_char.from_buffer(array.data))


def as_json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"{name} must be from {least:,} to {most:,}, not {number:,}")
    return number


def listed(value: Any) -> list[Any]:
    """One name or path may stand for a list of it alone."""
    return [value] if isinstance(value, (str, os.PathLike)) else list(value)


def space_options(actions: Any, continuous: bool, nearest: int) -> dict[str, object]:
    return {
        "actions": listed(actions),
        "continuous": bool(continuous),
        "nearest": whole_number("nearest", nearest, 0, 256),
    }


def shaped(actions: ArrayLike, shape: tuple[int, ...]) -> NDArray[Any]:
    array = np.asarray(actions)
    if array.dtype.kind not in "biuf":
        raise ValueError(f"actions must be numbers, not {array.dtype}")
    if array.shape != shape:
        raise ValueError(f"actions must have the shape {shape}, not {array.shape}")
    return array


def action_array(actions: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """The library checks the numbers themselves."""
    return shaped(actions, shape).astype(np.float32, "C")
