"""The recipe of docs/sharding.md, on a coordinator and two shards."""

import re

from harness.postgres import Server
from harness.process import CHECKOUT

EVENTS = """
    SELECT date '2026-01-01' + i % 3 AS day, i::bigint * i % 300007 AS user_id
    FROM generate_series(1, 600000) i
"""
EVERY_ROW = """
    SELECT day, count(DISTINCT user_id)
    FROM (TABLE events1 UNION ALL TABLE events2) events GROUP BY day
"""
DISTINCT_ROWS = "SELECT DISTINCT day, user_id FROM events"


def remote_queries(coordinator, query):
    plan = coordinator.psql(f"EXPLAIN VERBOSE {query}")
    return re.findall("Remote SQL: (.*)", plan)


def bytes_sent(shards, queries):
    """The size of the rows that the shards return, as text."""
    return sum(len(shard.psql(query))
               for shard, query in zip(shards, queries, strict=True))


def test_shards_build_and_the_coordinator_merges(installation):
    on_shard, on_coordinator, daily_uniques = re.findall(
        "```pgsql\n(.*?)```", (CHECKOUT / "docs/sharding.md").read_text(),
        re.DOTALL)
    with (Server(installation) as coordinator, Server(installation) as first,
          Server(installation) as second):
        shards = first, second
        for shard, share in zip(shards, ("i % 5 < 2", "i % 5 >= 2")):
            shard.psql(f"""{on_shard}
                INSERT INTO events {EVENTS} WHERE {share};
                ANALYZE events""")
        second.psql("ALTER DATABASE postgres SET hll.default_log2m = 10")
        coordinator.psql(f"\\set shard1 '{first.folder}'\n"
                         f"\\set shard2 '{second.folder}'\n{on_coordinator}")

        pushed = remote_queries(coordinator, daily_uniques)
        assert ["hll_add_agg" in query for query in pushed] == [True, True]
        assert coordinator.psql(daily_uniques) == coordinator.psql(f"""
            SELECT day, hll_add_agg(user_id) FROM ({EVENTS}) events
            GROUP BY day ORDER BY day""")

        sketches = bytes_sent(shards, pushed)
        distinct_rows = bytes_sent(shards, [DISTINCT_ROWS] * 2)
        every_row = bytes_sent(shards, remote_queries(coordinator, EVERY_ROW))
        print(f"bytes: {sketches=} {distinct_rows=} {every_row=}")
        assert 20 * sketches < distinct_rows < every_row
