"""The node among the planner's other features: same rows as without it."""

import pytest

from harness.process import run
from support import PARALLEL, SERIAL, Connection

NODE = "HllAggregate"

TABLES = """
    CREATE EXTENSION hll;
    CREATE EXTENSION postgres_fdw;
    CREATE DOMAIN moment AS timestamptz;
    CREATE DOMAIN label AS varchar(9) CHECK (VALUE <> '');
    CREATE TABLE t AS
    SELECT i, i % 7 AS k, nullif(i % 400, 3) AS v, ('k' || i % 5)::label AS s,
           ('2020-01-01'::timestamptz + i * interval '9 min')::moment AS at
    FROM generate_series(1, 3000) i;
    ALTER TABLE t ADD PRIMARY KEY (i);
    CREATE INDEX ON t (k, v);
    CREATE TABLE d AS SELECT generate_series(0, 4) AS n;
    CREATE VIEW barrier WITH (security_barrier) AS SELECT * FROM t WHERE v > 9;
    CREATE VIEW by_k AS SELECT k, hll_count_distinct(v) c FROM t GROUP BY k;
    CREATE TEMP TABLE temporary AS TABLE t;

    CREATE TABLE parent AS TABLE t;
    CREATE TABLE heir (extra int, LIKE t);
    ALTER TABLE heir INHERIT parent;
    INSERT INTO heir SELECT 1, * FROM t WHERE k < 3;

    CREATE TABLE p (LIKE t) PARTITION BY RANGE (k);
    CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (2);
    CREATE TABLE p2 PARTITION OF p FOR VALUES FROM (2) TO (5)
        PARTITION BY HASH (i);
    CREATE TABLE p21 PARTITION OF p2 FOR VALUES WITH (MODULUS 2, REMAINDER 0);
    CREATE TABLE p22 (at moment, s label, v int, k int, i int NOT NULL);
    ALTER TABLE p2 ATTACH PARTITION p22
        FOR VALUES WITH (MODULUS 2, REMAINDER 1);
    CREATE TABLE p3 PARTITION OF p FOR VALUES FROM (5) TO (9);
    INSERT INTO p TABLE t;
    CREATE INDEX ON p (k, v);

    CREATE TABLE ordered (LIKE t) PARTITION BY RANGE (i);
    CREATE TABLE o1 PARTITION OF ordered FOR VALUES FROM (0) TO (900);
    CREATE TABLE o2 PARTITION OF ordered FOR VALUES FROM (900) TO (9000);
    INSERT INTO ordered TABLE t;
    CREATE INDEX ON ordered (((at AT TIME ZONE 'UTC')::date));

    CREATE SERVER itself FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
        host '{host}', port '{port}', dbname 'node_plans', async_capable 'on');
    CREATE USER MAPPING FOR postgres SERVER itself OPTIONS (user 'postgres');
    CREATE TABLE mixed (LIKE t) PARTITION BY RANGE (k);
    CREATE TABLE near PARTITION OF mixed FOR VALUES FROM (2) TO (9);
    INSERT INTO mixed SELECT * FROM t WHERE k >= 2;
    CREATE FOREIGN TABLE far PARTITION OF mixed FOR VALUES FROM (0) TO (2)
        SERVER itself OPTIONS (table_name 'p1');

    CREATE TABLE long (packed text, apart text);
    ALTER TABLE long ALTER apart SET STORAGE EXTERNAL;
    INSERT INTO long SELECT x, x FROM generate_series(1, 200) i,
        repeat(md5((i % 9)::text), 1 + i % 3 * i % 4 * 4000) x
"""

C = "hll_count_distinct"
# Enough work for the node to win where the server need not group at all.
MANY = f"{C}(v), {C}(s), {C}(at), {C}(i), count(v), count(s), count(*)"
QUERIES = [
    # Outer joins, and values that they can make NULL.
    f"SELECT one, {C}(v), {C}(two) FROM t LEFT JOIN "
    "(SELECT n, 1 one, coalesce(n, 2) two FROM d) x ON n = k GROUP BY one",
    f"SELECT k, {C}(v) FILTER (WHERE b) FROM t FULL JOIN "
    "(SELECT n + 4 k, true b FROM d) x USING (k) GROUP BY k",
    f"SELECT day::date, {C}(v) FROM d LEFT JOIN (SELECT *, coalesce(at, "
    "'epoch') AS day FROM p) x ON k = n * 2 GROUP BY 1",
    f"SELECT k, {C}(x) FROM t LEFT JOIN (SELECT n, (SELECT 2) x FROM d) y "
    "ON n = k GROUP BY k",
    "SELECT k, hll_add_agg(h) FROM t LEFT JOIN (SELECT n, "
    "hll_hash_integer(coalesce(n, 0)) h FROM d) x ON n = k GROUP BY k",
    "SELECT hll_add_agg(hll_hash_integer(v, seed)) FROM t LEFT JOIN "
    "(SELECT n, 0 seed FROM d) x ON n = k",
    "SELECT hll_add_agg(h) FROM t LEFT JOIN (SELECT n, "
    "hll_hash_text(concat(n)) h FROM d) x ON n = k",
    # Parameters.
    f"SELECT * FROM d, LATERAL (SELECT n + k, {C}(v + n) FROM t WHERE k > n "
    "GROUP BY 1) x",
    f"SELECT * FROM d LEFT JOIN LATERAL (SELECT n m, {C}(n * v) FROM t "
    "GROUP BY n) x ON true",
    f"SELECT (SELECT {C}(v) FROM p WHERE k = n) FROM d",
    f"SELECT (SELECT {C}(v) FROM t HAVING count(*) > n * 1000) FROM d",
    f"SELECT (SELECT sum(c) FROM (SELECT {C}(k) c FROM t WHERE k <> n "
    "GROUP BY i + 0 LIMIT 700) x) FROM d",
    f"SELECT {C}(v) FROM p WHERE k > (SELECT 2)",
    f"SELECT {C}(v) FROM p WHERE k = (SELECT 20)",
    f"SELECT {C}(v + (SELECT 1)) FROM t GROUP BY k + (SELECT max(n) FROM d)",
    f"SELECT k, (SELECT {C}(v) + n FROM d WHERE n = k) FROM t GROUP BY k",
    f"SELECT count(*) FROM t WHERE v < (SELECT {C}(k) FROM p)",
    f"SELECT i FROM t WHERE i IN (SELECT {C}(v) FROM p GROUP BY s)",
    f"SELECT {C}(v) FROM t WHERE (SELECT false)",
    f"SELECT {C}(v) FROM p WHERE now() > '2000-01-01' GROUP BY at::date",
    # HAVING.
    f"SELECT k FROM t GROUP BY k HAVING {C}(s) - k IN (SELECT n FROM d)",
    f"SELECT k FROM t GROUP BY k HAVING EXISTS (SELECT FROM d "
    f"WHERE n = {C}(s) - k) OR k = 6",
    f"SELECT FROM t HAVING {C}(v) > (SELECT 3)",
    # Above the node.
    f"SELECT k, rank() OVER (ORDER BY {C}(i), k), #hll_union_agg("
    "hll_add_agg(v)) OVER (ORDER BY k) FROM t GROUP BY k",
    f"SELECT DISTINCT {C}(v) FROM t GROUP BY k",
    f"SELECT DISTINCT ON ({C}(i)) k FROM t GROUP BY k ORDER BY {C}(i), k",
    f"SELECT k + 1, random() < 2 FROM t GROUP BY k ORDER BY -{C}(i), k "
    "LIMIT 3",
    f"WITH x AS MATERIALIZED (SELECT k, {C}(v) c FROM t GROUP BY k) "
    "SELECT * FROM x JOIN x y USING (c)",
    f"SELECT {C}(c) FROM by_k",
    "SELECT i, c FROM t JOIN by_k USING (k) WHERE v = 5",
    f"SELECT {C}(v) FROM t UNION SELECT {C}(v) FROM p GROUP BY k",
    # Keys.
    f"SELECT 1, 'a', NULL::int, {MANY} FROM t GROUP BY 1, 2, 3",
    f"SELECT k, k, {C}(k), {C}(k) FROM t GROUP BY 1, 2, k",
    f"SELECT k, s, {MANY} FROM t WHERE k = 3 GROUP BY k, s",
    f"SELECT {MANY} FROM p WHERE k = 3 GROUP BY k",
    f"SELECT k, i % 7, {MANY} FROM t WHERE k = i % 7 GROUP BY 1, 2",
    f"SELECT s, s::text, at::date, {C}(s), {C}(at) FROM p GROUP BY 1, 2, 3",
    f"SELECT s COLLATE \"C\", {C}(v) FROM t GROUP BY 1",
    f"SELECT tableoid, {C}(ctid), {C}(p), count(p) FROM p GROUP BY 1",
    f"SELECT md5(packed), md5(apart), {C}(packed), {C}(apart), "
    "hll_redis_add_agg(apart) FROM long GROUP BY packed, apart",
    # Below the node.
    f"SELECT k, {C}(v) FROM barrier GROUP BY k",
    f"SELECT k, {C}(v) FROM temporary GROUP BY k",
    f"SELECT at::date, {C}(v), {C}(parent) FROM parent GROUP BY 1",
    f"SELECT at::date, {C}(v) FROM mixed GROUP BY 1",
    f"SELECT a.at::date, {C}(b.v) FROM far a JOIN far b USING (i) GROUP BY 1",
    f"SELECT k, {C}(v) FROM p WHERE k < 6 GROUP BY k ORDER BY k",
    f"SELECT a.s, {C}(b.v) FROM p a JOIN p b USING (k, i) GROUP BY 1",
    f"SELECT k, {C}(v) FROM t WHERE k < 2 GROUP BY k",
    f"SELECT {C}(v) FROM t WHERE ctid < '(3,1)'",
    f"SELECT {C}(v) FROM t WHERE ctid IN ('(0,1)', '(1,1)')",
    f"SELECT {C}(v) FROM t TABLESAMPLE bernoulli (50) REPEATABLE (1)",
    f"SELECT {C}(v) FROM (SELECT v FROM t ORDER BY i LIMIT 50) x",
    f"SELECT {C}(v) FROM (SELECT v FROM t OFFSET 0) x",
    f"SELECT {C}(v) FROM (SELECT v FROM t FOR SHARE) x",
    f"SELECT {C}(1), count('a'), count(NULL)",
    f"SELECT {C}(x) FROM (VALUES (1), (2)) y(x)",
]

MODES = {
    "serial": SERIAL,
    "parallel": PARALLEL,
    "spilling": f"{SERIAL}; SET work_mem = '64kB'; SET seq_page_cost = 0",
    "indexes": f"{SERIAL}; SET enable_seqscan = off; "
               "SET enable_bitmapscan = off",
    "partitionwise": f"{PARALLEL}; SET enable_partitionwise_aggregate = on; "
                     "SET enable_partitionwise_join = on",
    "rescanned_gather": f"{PARALLEL}; SET enable_material = off; "
                        "SET enable_hashjoin = off; "
                        "SET parallel_leader_participation = off",
    "jit": f"{SERIAL}; SET jit = on; SET jit_above_cost = 0",
}


@pytest.fixture(scope="module")
def tables(server):
    server.psql("CREATE DATABASE node_plans")
    with Connection.open(server, "node_plans") as connection:
        connection.execute(TABLES.format(host=server.folder, port=server.port))
        connection.execute("VACUUM ANALYZE")
        yield connection
    server.psql("DROP DATABASE node_plans WITH (FORCE)")


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_same_rows(tables, query):
    tables.execute(f"RESET ALL; {SERIAL}; SET hll.enable_fast_agg = off; "
                   "SET jit = off")
    wanted = sorted(tables.rows(query), key=str)
    plans = ""
    for mode, settings in MODES.items():
        tables.execute(f"RESET ALL; SET jit = off; {settings}")
        plans += tables.plan(query, "VERBOSE")
        assert sorted(tables.rows(query), key=str) == wanted, mode
    assert NODE in plans


@pytest.mark.parametrize("form", ["TEXT", "JSON", "XML", "YAML"])
@pytest.mark.parametrize("workers", [SERIAL, PARALLEL],
                         ids=["serial", "parallel"])
def test_explain_formats(tables, workers, form):
    tables.execute(f"RESET ALL; {workers}")
    plan = str(tables.rows(
        f"EXPLAIN (ANALYZE, VERBOSE, BUFFERS, FORMAT {form}) "
        f"SELECT {C}(v) FROM p GROUP BY at::date"))
    assert NODE in plan and "Flushes" in plan


def test_partition_read_in_the_order_of_its_key(tables):
    query = (f"SELECT {C}(k), {C}(s) FROM ordered WHERE i >= 900 "
             "GROUP BY (at AT TIME ZONE 'UTC')::date")
    tables.execute(f"RESET ALL; {SERIAL}; SET enable_seqscan = off")
    plan = tables.plan(query)
    assert NODE in plan and "Index Scan" in plan
    assert set(tables.rows(query)) == {(7, 5)}


OTHER_EXTENSION = """
    #include "postgres.h"
    #include "fmgr.h"
    #include "optimizer/planner.h"

    PG_MODULE_MAGIC;
    static create_upper_paths_hook_type next;

    static void hook(PlannerInfo *root, UpperRelationKind stage,
                     RelOptInfo *input, RelOptInfo *output, void *extra)
    {
        if (next != NULL)
            next(root, stage, input, output, extra);
        if (stage == UPPERREL_GROUP_AGG)
            elog(NOTICE, "grouping");
    }

    void _PG_init(void)
    {
        next = create_upper_paths_hook;
        create_upper_paths_hook = hook;
    }
"""


@pytest.mark.parametrize("first", ["SELECT hll_empty()", "SELECT"],
                         ids=["loaded_after", "loaded_before"])
def test_another_extensions_hook(installation, server, tables, first):
    library = installation.libdir / "other.so"
    if not library.exists():
        run("gcc", "-shared", "-fPIC", "-xc", "-", "-o", library,
            "-I", installation.ask("--includedir-server"),
            "-I", installation.ask("--includedir"),
            "-I", installation.build, input=OTHER_EXTENSION)
    with Connection.open(server, "node_plans") as fresh:
        fresh.execute(f"{first}; LOAD 'other'")
        assert NODE in fresh.plan(f"SELECT {C}(v) FROM t GROUP BY k")
        assert fresh.notices == ["grouping"]


def test_explain_names_the_fields_of_a_subquerys_record(tables):
    tables.execute("RESET ALL")
    assert "Group Key: (x.r).key" in tables.plan(
        f"SELECT {C}((r).value) FROM (SELECT json_each_text(to_json(t)) r "
        "FROM t) x GROUP BY (r).key")


@pytest.mark.parametrize("statements, reading", [
    ("CREATE TABLE kept AS {}", "TABLE kept"),
    ("CREATE TABLE kept (i int, c bigint); INSERT INTO kept {}", "TABLE kept"),
    ("CREATE MATERIALIZED VIEW kept AS {}; REFRESH MATERIALIZED VIEW kept",
     "TABLE kept"),
    ("DECLARE kept CURSOR WITH HOLD FOR {}", "FETCH ALL kept"),
    ("DECLARE kept SCROLL CURSOR WITH HOLD FOR {}; MOVE 9 kept",
     "MOVE ABSOLUTE 0 kept; FETCH ALL kept"),
])
def test_statements_that_keep_spilled_results(db, statements, reading):
    query = (f"SELECT i % 3000 AS i, {C}(i) AS c "
             "FROM generate_series(1, 9000) i GROUP BY 1")
    db.execute("SET work_mem = '64kB'; SET seq_page_cost = 0")
    assert NODE in db.plan(query)
    db.execute(statements.format(query))
    for statement in reading.split(";"):
        cursor = db.execute(statement)
    assert sorted(cursor) == [(i, 3) for i in range(3000)]
    assert db.notices == []
