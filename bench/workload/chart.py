"""The 13 classes as an SVG dot plot, on a logarithmic scale."""

import math

from comparison import PEERS, WORKLOAD_LABELS, fastest_peer
from timing import Results

COLOURS = {"riffle": "#0969da", "postgres": "#bf8700", "duckdb": "#1a7f37",
           "opensearch": "#cf222e"}
NAMES = {"riffle": "Riffle"} | PEERS
WIDTH, LEFT, RIGHT, TOP, ROW = 820, 140, 730, 84, 26


def text(x: float, y: float, words: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}"{style}>{words}</text>'


def line(x1: float, y1: float, x2: float, y2: float, style: str = 'stroke="#d8dee4"') -> str:
    return f'<line x1="{x1:.1f}" y1="{y1:.1f}" x2="{x2:.1f}" y2="{y2:.1f}" {style}/>'


def dot(x: float, y: float, system: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="5" fill="{COLOURS[system]}" fill-opacity=".85"/>'


def systems_to_chart(results: Results) -> list[str]:
    return [system for system in COLOURS if WORKLOAD_LABELS[-1] in results.medians.get(system, {})]


def to_svg(results: Results) -> str:
    systems = systems_to_chart(results)
    floor = results.figures["riffle"]["floor_ms"]
    times = [results.medians[system][label] for system in systems for label in WORKLOAD_LABELS]
    low, high = math.log10(min(floor, *times) / 1.5), math.log10(max(times) * 1.5)
    bottom = TOP + ROW * len(WORKLOAD_LABELS)
    bold = ' font-weight="600"'

    def x_of(milliseconds: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(milliseconds) - low) / (high - low)

    title = f"20 records and the exact total from {results.rows['users']:,} rows: median time"
    shapes = [text(20, 28, title, style=bold + ' font-size="16"'),
              text(WIDTH - 20, TOP - 6, "Lead", "end", bold)]
    for index, system in enumerate(systems):
        shapes += [dot(25 + 115 * index, 52, system), text(36 + 115 * index, 56, NAMES[system])]
    for power in range(math.ceil(low), math.floor(high) + 1):
        x = x_of(10.0 ** power)
        shapes += [line(x, TOP, x, bottom), text(x, bottom + 18, f"{10.0 ** power:g} ms", "middle")]
    shapes += [line(x_of(floor), TOP, x_of(floor), bottom, 'stroke="#57606a" stroke-dasharray="3"'),
               text(x_of(floor), TOP - 6, "floor", "middle")]
    for index, label in enumerate(WORKLOAD_LABELS):
        y = TOP + ROW * (index + 0.5)
        ours, best = results.medians["riffle"][label], fastest_peer(results, label)[0]
        lead = f"{best / ours:,.0f}x" if best >= 10 * ours else f"{best / ours:.1f}x"
        shapes += [text(20, y + 4, label.removeprefix("users.").replace("_", " ")),
                   line(x_of(ours), y, x_of(best), y, 'stroke="#b6d4f7" stroke-width="3"'),
                   *(dot(x_of(results.medians[system][label]), y, system) for system in systems),
                   text(WIDTH - 20, y + 4, lead, "end", bold)]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 34}" '
        f'width="{WIDTH}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">',
        f"<title>{title}</title>", '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
        *shapes, "</svg>\n"])
