"""A measurement beside its baseline, and how a list of them is printed."""

from dataclasses import dataclass

UNITS: dict[str, list[tuple[float, str]]] = {
    "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
    "B": [(2**20, "MiB"), (1, "B")],
}


def amount(value: float, unit: str) -> str:
    scales = UNITS.get(unit, [(1, unit)])
    scale, name = next((each for each in scales if abs(value) >= each[0]), scales[-1])
    value /= scale
    return f"{value:,.0f} {name}" if value >= 100 else f"{value:.3g} {name}"


@dataclass
class Figure:
    work: str
    value: float
    unit: str
    baseline: float | None = None
    baseline_name: str = ""
    # These bound the ratio to the baseline, or the value itself if there is no baseline.
    at_most: float | None = None
    at_least: float | None = None
    chart_label: str = ""  # empty to leave it off the chart

    @property
    def ratio(self) -> float | None:
        return self.value / self.baseline if self.baseline else None

    @property
    def met(self) -> bool | None:
        judged = self.value if self.ratio is None else self.ratio
        if self.at_most is not None:
            return judged <= self.at_most
        return None if self.at_least is None else judged >= self.at_least

    def target(self) -> str:
        for sign, bound in (("≤", self.at_most), ("≥", self.at_least)):
            if bound is not None:
                return f"{sign} {f'{bound:.3g}' if self.baseline else amount(bound, self.unit)}"
        return ""

    def cells(self) -> list[str]:
        return [
            self.work,
            amount(self.value, self.unit),
            f"{amount(self.baseline, self.unit)}, {self.baseline_name}" if self.baseline else "",
            "" if self.ratio is None else f"{self.ratio:.3g}",
            self.target(),
            {True: "met", False: "MISSED", None: ""}[self.met],
        ]


def table(figures: list[Figure]) -> str:
    """As Markdown that also lines up in a terminal."""
    rows = [["Work", "Reprise", "Beside", "Ratio", "Target", ""]]
    rows += [figure.cells() for figure in figures]
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join(
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |"
        for row in rows
    )
