"""Time Riffle and its peers one after the other, compare their answers and check the targets.

Exits 1 if two systems disagree or a target is missed. docs/performance.md gives the method.
"""

import argparse
import json
import sys
from dataclasses import asdict
from pathlib import Path

from arguments import ROOT, common_parser
from chart import systems_to_chart, to_svg
from comparison import PEERS, Target, targets
from query import Table
from report import to_markdown, update_page
from systems.opensearch import measure_opensearch
from systems.recipe import measure_recipe
from systems.riffle import measure_riffle
from systems.riffle_cluster import measure_riffle_cluster
from systems.sql import measure_duckdb, measure_postgres
from tables.logs import LOGS
from tables.orders import ORDERS
from tables.products import PRODUCTS
from tables.public import DATA, PUBLIC_TABLES
from tables.users import USERS
from timing import Recorder, Results

SYSTEMS = ["riffle", "riffle_cluster", "recipe", *PEERS]
TABLES = {table.name: table for table in (USERS, ORDERS, LOGS, PRODUCTS, *PUBLIC_TABLES)}


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--systems", nargs="*", choices=SYSTEMS, default=SYSTEMS,
                        help="with none, only the tables are generated")
    parser.add_argument("--opensearch", type=Path, default=Path(sys.prefix),
                        help="the conda environment that holds it")
    return parser.parse_args()


def write_tables(arguments: argparse.Namespace) -> list[Table]:
    tables = []
    for table in map(TABLES.__getitem__, arguments.tables):
        if table in PUBLIC_TABLES and not DATA.exists():
            print(f"skipping {table.name}: {DATA} is missing")
            continue
        table.write(arguments.rows // 5 if table is PRODUCTS else arguments.rows, arguments.output)
        tables.append(table)
    return tables


def measure(system: str, tables: list[Table], arguments: argparse.Namespace,
            recorder: Recorder) -> None:
    if system == "riffle":
        measure_riffle(arguments.build, tables, recorder)
    elif system == "postgres":
        measure_postgres(tables, recorder)
    elif system == "duckdb":
        measure_duckdb(tables, recorder)
    elif system == "opensearch":
        measure_opensearch(arguments.opensearch, tables, recorder)
    elif system == "riffle_cluster" and USERS in tables:
        measure_riffle_cluster(arguments.build, recorder)
    elif USERS in tables:
        measure_recipe(USERS, recorder)


def publish(results: Results) -> None:
    has_chart = len(systems_to_chart(results)) > 1
    update_page("run.py", to_markdown(results, has_chart))
    if has_chart:
        (ROOT / "docs/performance.svg").write_text(to_svg(results), encoding="utf-8")


def main() -> int:
    arguments = parse_arguments()
    tables = write_tables(arguments)
    results = Results(rows={table.name: table.rows for table in tables})
    recorder = Recorder(results, arguments.seed)

    # What has been measured is kept, even if the run fails or is interrupted.
    for system in arguments.systems:
        try:
            measure(system, tables, arguments, recorder)
        finally:
            (arguments.output / "results.json").write_text(json.dumps(asdict(results), indent=1))
            if arguments.publish and "riffle" in results.medians:
                publish(results)

    if "riffle" in results.medians:
        print("\n" + to_markdown(results))
    for disagreement in results.disagreements:
        print("answers differ:", disagreement)
    return int(bool(results.disagreements) or any(map(Target.is_missed, targets(results))))


if __name__ == "__main__":
    sys.exit(main())
