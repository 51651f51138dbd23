"""PostgreSQL and DuckDB."""

import csv
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import psycopg2

from query import WILDCARDS, Answer, Query, Table, Tree, glob_to_regex
from servers import HOST, free_port, scratch, server, unprivileged, wait_until
from timing import Ask, Recorder

Run = Callable[[str], list[tuple[Any, ...]]]

TYPES = {"int": "int", "float": "float8", "bool": "int", "timestamp": "bigint", "text": "text",
         "keyword": "text", "keyword[]": "text[]"}


def literal(table: Table, name: str, value: Any) -> str:
    value = table.comparable(name, value)
    return "'" + value.replace("'", "''") + "'" if isinstance(value, str) else str(value)


def where(table: Table, tree: Tree | None, dialect: str) -> str:
    if tree is None:
        return "TRUE"
    operator, *operands = tree
    if operator in ("AND", "OR"):
        return "(" + f" {operator} ".join(where(table, child, dialect) for child in operands) + ")"
    if operator == "NOT":
        return f"({where(table, operands[0], dialect)}) IS NOT TRUE"
    name, *values = operands
    if operator == "GLOB" and "[" in values[0]:
        regex = f"^{glob_to_regex(values[0])}$".removeprefix("^.*").removesuffix(".*$")
        return (f"{name} ~ '{regex}'" if dialect == "postgres"
                else f"regexp_matches({name}, '{regex}')")
    if operator in WILDCARDS:
        pattern = WILDCARDS[operator].format(values[0]).replace("*", "%").replace("?", "_")
        return f"{name} LIKE {literal(table, name, pattern)}"
    literals = [literal(table, name, value) for value in values]
    if table.fields[name].endswith("[]"):
        return (f"{name} @> ARRAY[{literals[0]}]" if dialect == "postgres"
                else f"list_contains({name}, {literals[0]})")
    if operator == "IN":
        return f"{name} IN ({', '.join(literals)})"
    return f'"{name}" {operator} {" AND ".join(literals)}'


def statements(dialect: str, table: Table, query: Query) -> list[str]:
    """For the total, the page and each facet."""
    matches = f"FROM {table.name} WHERE {where(table, query.tree, dialect)}"
    keys = query.sort_keys()
    order = ", ".join(f'"{name}"' + " DESC" * down + " NULLS LAST" * (name in table.optional_fields)
                      for name, down in keys)
    keyset = ""
    if after := query.after:
        names = ", ".join(name for name, _ in keys)
        values = ", ".join(literal(table, name, after[name]) for name, _ in keys)
        keyset = f"AND ({names}) {'<' if keys[0][1] else '>'} ({values})"
    page = f"SELECT * {matches} {keyset} ORDER BY {order} LIMIT {query.limit} OFFSET {query.offset}"
    facets = [f"SELECT {name}, count(*) {matches} GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 100"
              for name in query.facets]
    return [f"SELECT count(*) {matches}", page, *facets]


def prepare(run: Run, dialect: str, table: Table, query: Query) -> Ask:
    total, page, *facets = statements(dialect, table, query)
    return lambda: Answer(run(total)[0][0], [row[0] for row in run(page)],
                          [[row[1] for row in run(facet)] for facet in facets])


def load(run: Run, table: Table, folder: Path, brackets: str) -> None:
    path = folder / "table.csv"
    lists = [name for name, kind in table.fields.items() if kind.endswith("[]")]
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out)
        for record in table.comparable_records():
            for name in lists:
                record[name] = brackets[0] + ",".join(record[name]) + brackets[1]
            writer.writerow(map(record.get, table.fields))
    columns = ", ".join(f'"{name}" {TYPES[kind]}' for name, kind in table.fields.items())
    run(f"CREATE TABLE {table.name} ({columns})")
    run(f"COPY {table.name} FROM '{path}' (FORMAT csv, HEADER false)")


def prepare_for_duckdb(run: Run, table: Table, query: Query) -> Ask:
    # With this optimizer, DuckDB 1.5 fails a sort by Chinese text with "Invalid unicode".
    sorts_by_text = table.fields[query.sort_keys()[0][0]] in ("text", "keyword")
    run(f"SET disabled_optimizers = '{'row_group_pruner' * sorts_by_text}'")
    return prepare(run, "duckdb", table, query)


def measure_duckdb(tables: list[Table], recorder: Recorder) -> None:
    for table in tables:
        with scratch() as folder, duckdb.connect() as database:
            def run(sql: str) -> list[tuple[Any, ...]]:
                return list(database.execute(sql).fetchall())

            start = time.monotonic()
            load(run, table, folder, "[]")
            recorder.note("duckdb", f"{table.name}.load_s", time.monotonic() - start)
            recorder.time_classes("duckdb", table, partial(prepare_for_duckdb, run, table))


def postgres_programs() -> Path:
    return max(Path("/usr/lib/postgresql").glob("*/bin"))


@contextmanager
def postgres_server() -> Iterator[tuple[Run, int, Path]]:
    """Yields a connection, the port and a folder that the server can read."""
    programs = postgres_programs()
    port, user = free_port(), unprivileged("postgres")
    settings = ("shared_buffers=3GB work_mem=256MB maintenance_work_mem=1GB random_page_cost=1.1 "
                f"jit=off fsync=off max_wal_size=8GB listen_addresses={HOST} port={port}").split()
    is_ready = [f"{programs}/pg_isready", "-q", "-h", HOST, "-p", str(port)]
    with scratch(user) as folder:
        subprocess.run([f"{programs}/initdb", "-D", "db", "--locale=C.UTF-8", "-U", "postgres"],
                       user=user, cwd=folder, check=True, capture_output=True)
        with server([f"{programs}/postgres", "-D", "db", "-k", str(folder),
                     *(f"--{setting}" for setting in settings)], port, user=user, cwd=folder):
            wait_until("PostgreSQL", lambda: subprocess.run(is_ready).returncode == 0)
            with closing(psycopg2.connect(host=HOST, port=port, user="postgres")) as database:
                database.autocommit = True
                cursor = database.cursor()

                def run(sql: str) -> list[tuple[Any, ...]]:
                    cursor.execute(sql)
                    return list(cursor.fetchall()) if cursor.description else []

                run("CREATE EXTENSION pg_trgm")
                yield run, port, folder


def load_postgres(run: Run, table: Table, folder: Path) -> None:
    load(run, table, folder, "{}")
    for index in table.indexes:
        run(f"CREATE INDEX ON {table.name} {index}")
    run(f"VACUUM ANALYZE {table.name}")


def measure_postgres(tables: list[Table], recorder: Recorder) -> None:
    with postgres_server() as (run, _, folder):
        for table in tables:
            start = time.monotonic()
            load_postgres(run, table, folder)
            recorder.note("postgres", f"{table.name}.load_s", time.monotonic() - start)
            for index in table.untimed_indexes:
                run(f"CREATE INDEX ON {table.name} {index}")
            recorder.time_classes("postgres", table, partial(prepare, run, "postgres", table))
            run(f"DROP TABLE {table.name}")
