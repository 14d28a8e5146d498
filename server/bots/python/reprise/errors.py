"""What the package raises, beside ValueError for a wrong argument and OSError for the disk."""


class LibraryError(RuntimeError):
    """A game's library cannot be loaded, or is of another release of Reprise."""


class GameError(RuntimeError):
    """Game code threw in one match. `replay` holds the match up to then, if it had begun."""

    def __init__(self, message: str, match: int = 0, replay: str | None = None) -> None:
        super().__init__(message)
        self.match = match
        self.replay = replay


class ReplayError(RuntimeError):
    """A replay cannot be read whole. `status` is one of those of `reprise verify`."""

    def __init__(self, message: str, status: str = "damaged") -> None:
        super().__init__(message)
        self.status = status
