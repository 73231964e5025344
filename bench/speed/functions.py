"""Each function, operator, cast and COPY direction, on each kind of sketch."""

from .arena import (Arena, Job, Side, print_header, print_row, ratio,
                    sketch_table)
from .grouping import grouped

LOG2MS = 11, 14, 17
KINDS = "empty", "tiny", "sparse", "dense"

# Over rows of a sketch s, another one t, and s as text and as bytea.
EXPRESSIONS = {
    "`hll_cardinality`, `#`": "#s",
    "`hll_add`, `\\|\\|`": "s || hll_hash_integer(n)",
    "`hll_union`, `\\|\\|`": "s || t",
    "`=`, `<>`": "s = t",
    "`hll_type`": "hll_type(s)",
    "`hll_log2m` and its kin": "hll_log2m(s)",
    "`hll_schema_version`": "hll_schema_version(s)",
    "`hll_expthresh`": "hll_expthresh(s)",
    "`hll_print`": "hll_print(s)",
    "cast to the same modifiers": "s::hll({log2m}, 6, -1, 1)",
    "cast to text": "s::text",
    "cast from text": "as_text::hll",
    "`hll_send`, cast to bytea": "hll_send(s)",
    "cast from bytea, then count": "#as_bytea::hll",
}
CALLS = ("hll_empty(4 + n % 2)", "hll_hash_boolean(n > 9)",
         "hll_hash_smallint(small)", "hll_hash_integer(n)",
         "hll_hash_bigint(big)", "hll_hash_text(name)",
         "hll_hash_bytea(bytes)", "hll_hash_any(big)", "hll_hash_any(name)",
         "n::hll_hashval", "hash::text", "digits::name::hll_hashval",
         "hash = hash")


def value_count(log2m: int, kind: str) -> int:
    registers = 1 << log2m
    return {"empty": 0, "tiny": 10, "sparse": registers // 5,
            "dense": registers * 5}[kind]


def create_scalars(arena: Arena) -> None:
    arena.create_table("scalars", """
        SELECT n, (n % 30000)::smallint AS small, n::bigint AS big,
               'user-' || n AS name, ('user-' || n)::bytea AS bytes,
               hll_hash_integer(n) AS hash, n::text AS digits
        FROM generate_series(1, 1000000) n""")


def building(log2m: int, kind: str) -> str:
    """Builds sketches of a kind from the rows of `scalars`."""
    size = value_count(log2m, kind)
    return grouped(
        f"hll_add_agg(hll_hash_integer({'n' if size else 'NULL'}), {log2m})",
        f"scalars WHERE n <= {max(size, 200_000)}", f"n / {max(size, 10)}")


def create_table(arena: Arena, log2m: int, kind: str) -> str:
    size = value_count(log2m, kind)
    rows = 20_000 if size <= 10 else 1 << 22 - log2m
    name = f"{kind}_{log2m}"
    arena.create_table(f"{name}_only", sketch_table(rows, size, f"{log2m}, 6"))
    for side in arena.ours, arena.theirs:
        side.run(f"""
            CREATE TABLE {name} (n int, s hll, t hll, as_text text,
                                 as_bytea bytea);
            ALTER TABLE {name} ALTER as_text SET STORAGE EXTERNAL,
                               ALTER as_bytea SET STORAGE EXTERNAL;
            INSERT INTO {name}
            SELECT n, s, lag(s, 1, s) OVER (ORDER BY n), s::text, hll_send(s)
            FROM {name}_only;
            CREATE UNLOGGED TABLE {name}_copy (LIKE {name}_only)""")
        side.run(f"VACUUM (ANALYZE, FREEZE) {name}")
    return name


def copy_job(side: Side, table: str, direction: str, form: str) -> Job:
    file = f"'{side.server.folder}/copy' (FORMAT {form})"
    side.run(f"COPY {table}_only TO {file}")
    if direction == "TO":
        return side.job(f"COPY {table}_only TO {file}")
    return side.job(f"TRUNCATE {table}_copy; COPY {table}_copy FROM {file}")


def sketch_functions(arena: Arena) -> None:
    create_scalars(arena)
    tables = {create_table(arena, log2m, kind): log2m
              for log2m in LOG2MS for kind in KINDS}
    print_header("Lead over postgresql-hll, by kind of sketch and log2m",
                 ["Work"] + [name.replace("_", " ") for name in tables])
    queries = {work: f"SELECT count({expression}) FROM {{table}}"
               for work, expression in EXPRESSIONS.items()}
    queries["`hll_union_agg`"] = "SELECT hll_union_agg(s) IS NULL FROM {table}"
    for work, query in queries.items():
        print_row(work, *(
            ratio(*arena.compare(query.format(table=table, log2m=log2m), 1))
            for table, log2m in tables.items()))
    print_row("`hll_add_agg`", *(
        ratio(*arena.compare(building(log2m, kind), 1))
        for log2m in LOG2MS for kind in KINDS))
    for direction in "TO", "FROM":
        for form in "text", "binary":
            print_row(f"COPY {direction}, {form}", *(
                ratio(*arena.time(*(copy_job(side, table, direction, form)
                                    for side in (arena.theirs, arena.ours))))
                for table in tables))


def other_functions(arena: Arena) -> None:
    create_scalars(arena)
    print_header("Lead over postgresql-hll, for values", ("Call", "Lead"))
    for call in CALLS:
        print_row(f"`{call}`", ratio(*arena.compare(
            f"SELECT count({call}) FROM scalars", 1)))
