"""The default modifiers behave as any setting does."""

import pytest

from support import PARALLEL, Connection

SETTERS = ["SELECT hll_set_defaults(11, 5, 16, 0)",
           """SET hll.default_log2m = 11; SET hll.default_regwidth = 5;
              SET hll.default_expthresh = 16; SET hll.default_sparseon = 0"""]
BUILT_IN, CHANGED = "ae7f", "8b05"

each_setter = pytest.mark.parametrize("setter", SETTERS, ids=["call", "SET"])


def modifiers(db, query):
    """The two header bytes of each sketch in a row."""
    return {text[4:8] for text in db.row(query)}


@each_setter
def test_parallel_workers(db, setter):
    db.execute("CREATE TABLE t AS SELECT generate_series(1, 20000) AS id")
    db.execute("SELECT set_config('hll.enable_fast_agg', 'off', false)")
    db.execute(f"{PARALLEL}; SET parallel_leader_participation = off")
    db.execute(setter)
    query = """SELECT hll_add_agg(id), hll_add_agg(hll_hash(id)),
                      hll_union_agg(hll_empty() || hll_hash(id)) FROM t"""
    plan = db.plan(query, "ANALYZE")
    assert "Partial Aggregate" in plan and "Launched: 0" not in plan
    assert modifiers(db, query) == {CHANGED}


@each_setter
def test_cached_plans(db, setter):
    db.execute("""
        SET plan_cache_mode = force_generic_plan;
        CREATE FUNCTION fresh() RETURNS hll LANGUAGE plpgsql
            AS 'BEGIN RETURN hll_empty(); END';
        PREPARE q AS SELECT hll_empty(), fresh(), hll_add_agg(i),
                            hll_union_agg(NULL) FROM generate_series(1, 3) i
        """)
    assert modifiers(db, "EXECUTE q") == {BUILT_IN}
    db.execute(setter)
    assert modifiers(db, "EXECUTE q") == {CHANGED}


@each_setter
def test_rollback(db, setter):
    with db.transaction(force_rollback=True):
        with db.transaction(force_rollback=True):
            db.execute(setter)
        assert modifiers(db, "SELECT hll_empty()") == {BUILT_IN}
        db.execute(setter)
        assert modifiers(db, "SELECT hll_empty()") == {CHANGED}
    assert modifiers(db, "SELECT hll_empty()") == {BUILT_IN}


def test_set_before_the_library_loads(server, db):
    db.execute(f"ALTER DATABASE {db.info.dbname} SET hll.default_log2m = 11")
    with Connection.open(server, db.info.dbname) as fresh:
        assert fresh.value("SELECT hll_log2m(hll_empty())") == 11
