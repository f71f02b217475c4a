"""Reads a history whose contracts changed, with DuckDB, Polars and pyarrow.

`cargo xtask readers` runs this beside the folder `run` that `ecs-runtime/tests/history/changes.rs`
records, and its export `today`. The one argument is the manual's page, whose recipes it follows.
"""

import re
import sys
from glob import glob
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

# For each table: its components' columns today, their values for the entity that was spawned
# before the change, and those for the one that was spawned after it.
TODAY = {
    "newoptional": ("hp__value mana__present mana__value", (1, False, None), (3, True, 4)),
    "newrequired": ("hp__value level__value", (1, 0), (3, 4)),
    "droppedcomponent": ("hp__value", (1,), (3,)),
    "nowoptional": ("hp__present hp__value", (True, 1), (False, None)),
    "nowrequired": ("hp__value", (1,), (3,)),
    "nowstates": (
        "hp__present hp__value mana__present mana__value",
        (True, 1, False, None),
        (False, None, True, 4),
    ),
    "newfield": ("grown__a grown__b", (1, 0), (3, 4)),
    "droppedfield": ("shrunk__a", (1,), (3,)),
    "reorderedfields": ("turned__a turned__b", (1, 2), (3, 4)),
    "newnestedfield": ("route__to", ({"x": 1, "y": 0},), ({"x": 3, "y": 4},)),
    "renamedfield": ("label__new", (1,), (3,)),
    "renamedcomponent": ("vigour__value", (1,), (3,)),
    "renamedarchetype": ("hp__value", (1,), (3,)),
    "widernumber": ("score__value", (1,), (70000,)),
    "signednumber": ("debt__value", (2**60 + 1,), (-3,)),
    "newvariant": (
        "order__value",
        ({"variant": "Go", "Say": None, "Go": 1},),
        ({"variant": "Say", "Say": "hi", "Go": None},),
    ),
    "firstdata": (
        "mood__value",
        ({"variant": "Calm", "Cross": None},),
        ({"variant": "Cross", "Cross": 3},),
    ),
    "renamedvariant": ("colour__value", ("Silver",), ("Silver",)),
    "nowopaque": ("hidden__cbor", (b"\xa1aa\x01",), (b"\xa1aa\x03",)),
    "nolongeropaque": ("shown__a", (1,), (3,)),
    "nowtransient": ("", (), ()),
}

# The tables that the manual's recipes read in place. A cell is null where its file lacks the
# column. The values are for the old entity before the change and after it, and for the new one.
IN_PLACE = {
    "newoptional": (
        "hp__value mana__present mana__value",
        (1, None, None),
        (1, False, None),
        (3, True, 4),
    ),
    "newrequired": ("hp__value level__value", (1, None), (1, 0), (3, 4)),
    "droppedcomponent": (
        "hp__value mana__present mana__value",
        (1, True, 2),
        (1, None, None),
        (3, None, None),
    ),
    "nowoptional": ("hp__present hp__value", (None, 1), (True, 1), (False, None)),
    "nowrequired": ("hp__present hp__value", (True, 1), (None, 1), (None, 3)),
    "newfield": ("grown__a grown__b", (1, None), (1, 0), (3, 4)),
    "droppedfield": ("shrunk__a shrunk__b", (1, 2), (1, None), (3, None)),
    "reorderedfields": ("turned__a turned__b", (1, 2), (1, 2), (3, 4)),
    "widernumber": ("score__value", (1,), (1,), (70000,)),
}


def rows(columns, values, ticks=(0, 1, 2, 2)):
    pairs = zip(ticks, values, strict=True)
    return [dict(zip(columns.split(), row, strict=True), tick=tick) for tick, row in pairs]


def from_duckdb(source):
    found = duckdb.sql(f"SELECT * FROM {source}")
    return [dict(zip(found.columns, row)) for row in found.fetchall()]


def read_plainly(folder):
    yield "DuckDB", from_duckdb(f"'{folder}/*.parquet'")
    yield "Polars", pl.scan_parquet(f"{folder}/*.parquet").collect().to_dicts()
    yield "pyarrow", pq.read_table(folder).to_pylist()


def read_by_recipe(folder):
    def recipe(reader):
        code = re.search(rf"^\| {reader} \| `(.*)` \|$", manual, re.MULTILINE)[1]
        return code.replace("run/citizen", folder)

    names = {"pl": pl, "pa": pa, "pq": pq, "files": sorted(glob(f"{folder}/*.parquet"))}
    yield "DuckDB", from_duckdb(recipe("DuckDB"))
    yield "Polars", eval(recipe("Polars"), names).collect().to_dicts()
    yield "pyarrow", eval(recipe("pyarrow"), names).to_pylist()


def check(read, folder, expected):
    print(folder, end=" ", flush=True)
    for reader, found in read(folder):
        found.sort(key=lambda row: (row["tick"], row["entity_id"]))
        for row in found:
            del row["entity_id"], row["is_active"]
        if found != expected:
            sys.exit(f"\n{reader} finds\n{found}\nin place of\n{expected}")


manual = Path(sys.argv[1]).read_text(encoding="utf-8")
gene = ({"variant": "Variant", "Variant_1": {"g": 3, "G_1": 4}},)
exported = {
    **{name: rows(columns, [old, old, old, new]) for name, (columns, old, new) in TODAY.items()},
    "clashingnames": rows("gene__value", [gene], ticks=[2]),
    "gone": rows("hp__value", [(1,), (1,)], ticks=[0, 1]),
    "norows": [],
}
if unchecked := {path.name for path in Path("today").glob("[!_]*")} - exported.keys():
    sys.exit(f"no rows are expected for {unchecked}")
for name, expected in exported.items():
    check(read_plainly, f"today/{name}", expected)
for name, (columns, before, after, new) in IN_PLACE.items():
    check(read_by_recipe, f"run/{name}", rows(columns, [before, before, after, new]))
print("\nDuckDB, Polars and pyarrow read each of these tables.")
