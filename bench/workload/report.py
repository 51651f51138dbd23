"""The results as Markdown."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from arguments import ROOT
from comparison import PEERS, WORKLOAD_LABELS, Target, fastest_peer, targets
from timing import Results

INTERFACES = {
    "riffle": "Local, HTTP",
    "riffle_index": "Local, library",
    "riffle_scan": "Scan, library",
    "riffle_result-set": "Result set, library",
    "riffle_program": "Result set, whole `riffle` process",
}
OTHER_FIGURES = {
    "floor_ms": "The floor, ms",
    "p99_quiet_ms": "99th percentile of the 13 classes, quiet, ms",
    "p99_during_writes_ms": "The same during writes, ms",
    "writes_per_s": "Writes a second meanwhile",
    "single_write_ms": "One of those writes over HTTP, ms",
    "bulk_write_ms": "1,000 records in one request over HTTP, ms",
    "three_facets_worst_x": "Three facets against none, in the worst class",
    "users.export_s": "Export of the users, s",
    "process_query_ms": "One `riffle query` process on a view, ms",
}


def number(figure: float | None) -> str:
    if figure is None:
        return ""
    return f"{figure:,.0f}" if figure >= 99.95 else f"{figure:#.3g}"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    lines = ("| " + " | ".join(row) + " |\n" for row in (header, rule, *rows))
    return f"### {title}\n\n{''.join(lines)}\n" if rows else ""


def query_table(results: Results, title: str, labels: list[str]) -> str:
    peers = [peer for peer in PEERS if peer in results.medians]
    rows = []
    for label in labels:
        ours = results.medians["riffle"][label]
        theirs = [results.medians[peer].get(label) for peer in peers]
        lead = number(fastest_peer(results, label)[0] / ours) + "x" if any(theirs) else ""
        rows.append([label, number(ours), *map(number, theirs), lead])
    return table(title, ["Median, ms", "Riffle", *(PEERS[peer] for peer in peers), "Lead"], rows)


def interface_table(results: Results) -> str:
    return table("Each interface and engine", ["Median, ms", *INTERFACES.values()], [
        [label, *(number(results.medians[system][label]) for system in INTERFACES)]
        for label in results.medians.get("riffle_program", {})])


def target_table(title: str, measured: list[Target]) -> str:
    return table(title, ["Measure", "Target", "Measured", "Met"], [
        [target.measure, f"{'≥' if target.is_least else '≤'} {target.bound:g}",
         number(target.figure), "**no**" if target.is_missed() else "yes"]
        for target in measured if target.figure is not None])


def load_table(results: Results) -> str:
    columns = [("Import, s", "riffle", "import_s"), ("Start of `serve`, s", "riffle", "start_s"),
               *((f"{name} load, s", peer, "load_s") for peer, name in PEERS.items()),
               ("Redis, MB", "riffle", "redis_mb"), ("Server, MB", "riffle", "server_mb"),
               ("Its peak, MB", "riffle", "server_peak_mb")]
    return table("Loading and memory", ["Table", "Rows", *(title for title, _, _ in columns)], [
        [name, f"{rows:,}", *(number(results.figures.get(system, {}).get(f"{name}.{figure}"))
                              for _, system, figure in columns)]
        for name, rows in results.rows.items()])


def to_markdown(results: Results, has_chart: bool = False) -> str:
    medians, ours = results.medians, results.figures["riffle"]
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[:1]
    return "".join([
        f"Measured on {os.cpu_count()} cores of {''.join(processor) or 'one machine'}. "
        f"{results.compared_answers:,} answers were compared between systems, "
        f"and {len(results.disagreements)} differed.\n\n",
        "![The 13 classes](performance.svg)\n\n" if has_chart else "",
        target_table("Targets", targets(results)),
        query_table(results, "The 13 classes",
                    [label for label in medians["riffle"] if label in WORKLOAD_LABELS]),
        query_table(results, "Other data and shapes",
                    [label for label in medians["riffle"] if label not in WORKLOAD_LABELS]),
        table("A new filter, with no local index", ["Median, ms", "Redis engine", "Recipe"], [
            [label, number(time), number(medians.get("recipe", {}).get(label))]
            for label, time in medians.get("riffle_redis", {}).items()]),
        interface_table(results),
        load_table(results),
        table("Other figures", ["Measure", "Measured"], [
            [title, number(ours[name])] for name, title in OTHER_FIGURES.items() if name in ours]),
    ])


def update_page(writer: str, markdown: str) -> None:
    """Replaces the part of the performance page that is marked as the script `writer`'s."""
    page = ROOT / "docs/performance.md"
    begin, end = f"<!-- {writer} writes from here -->\n", "<!-- to here -->\n"
    before, rest = page.read_text(encoding="utf-8").split(begin)
    page.write_text(before + begin + markdown + end + rest.split(end, 1)[1], encoding="utf-8")


def deliver(writer: str, markdown: str, publish: bool) -> None:
    print(markdown)
    if publish:
        update_page(writer, markdown)
