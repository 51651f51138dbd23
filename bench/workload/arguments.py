"""The flags that every benchmark takes."""

import argparse
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def folder(text: str) -> Path:
    return Path(text).resolve()


def common_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1, help="of the queries")
    parser.add_argument("--build", type=folder, default=ROOT / "build",
                        help="holds riffle and the programs of bench/")
    parser.add_argument("--output", type=folder, default=ROOT / "build/workload",
                        help="for the generated tables and the raw results")
    parser.add_argument("--publish", action="store_true",
                        help="write the results into docs/performance.md")
    return parser
