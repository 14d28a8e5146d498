"""Draws Reprise's costs as shares of their baselines'."""

from html import escape

from benchmarking.figures import Figure, amount

WIDTH, MARGIN, BAR_ROOM, ROW_HEIGHT, TOP = 760, 20, 520, 66, 58
INK, GREY, BLUE = "#1f2328", "#b6bec8", "#0b62d6"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def bar(y: int, share: float, colour: str, label: str) -> str:
    width = max(share * BAR_ROOM, 2)
    shape = f'<rect x="{MARGIN}" y="{y}" width="{width:.0f}" height="14" rx="2" fill="{colour}"/>'
    return shape + text(MARGIN + width + 8, y + 12, label)


def chart(figures: list[Figure]) -> str:
    rows = [(each, each.baseline) for each in figures if each.chart_label and each.baseline]
    height = TOP + ROW_HEIGHT * len(rows)
    title = "Reprise beside its baselines; shorter is better"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        f' role="img" font-family="system-ui, sans-serif" font-size="13" fill="{INK}">',
        f"<title>{title}</title>",
        f'<rect width="{WIDTH}" height="{height}" rx="6" fill="#ffffff"/>',
        text(MARGIN, 30, title, 'font-size="16" font-weight="600"'),
    ]
    for index, (figure, baseline) in enumerate(rows):
        y, longest = TOP + ROW_HEIGHT * index, max(figure.value, baseline)
        ours = f"Reprise: {amount(figure.value, figure.unit)} ({figure.value / baseline:.0%})"
        theirs = f"{figure.baseline_name}: {amount(baseline, figure.unit)}"
        parts += [
            text(MARGIN, y, figure.chart_label, 'font-weight="600"'),
            bar(y + 8, figure.value / longest, BLUE, ours),
            bar(y + 26, baseline / longest, GREY, theirs),
        ]
    return "\n".join([*parts, "</svg>\n"])
