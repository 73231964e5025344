"""Bytes against set size, measured on real servers."""

import math
import os
from pathlib import Path

import numpy as np
import redis

from harness.postgres import Installation, Server
from harness.redis import Redis

from . import plot

SIZES = sorted({round(size) for size in np.geomspace(1, 1e6, 49)}
               | {1536, 1537})
ID_RANGE = 10_000_000


def column_bytes(installation: Installation) -> list[int]:
    """What a table holds for each sketch, after any compression."""
    with Server(installation) as server:
        return [int(line) for line in server.psql(f"""
            CREATE EXTENSION hll;
            CREATE TABLE sketches AS
            SELECT n, (SELECT hll_add_agg(hll_hash_bigint(i), 14, 6)
                       FROM generate_series(1, n) i) AS sketch
            FROM unnest(ARRAY{SIZES}) n;
            SELECT pg_column_size(sketch) FROM sketches ORDER BY n;
        """).split()]


def redis_bytes(scratch: Path) -> list[int]:
    lengths = []
    with Redis(scratch) as server:
        client = redis.Redis(unix_socket_path=str(server.socket))
        for added, size in zip([0, *SIZES], SIZES):
            client.pfadd("key", *range(added, size))
            lengths.append(client.strlen("key"))
    return lengths


def least_bitmap_bytes(size: int) -> float:
    """The information in a random choice of ids: no bitmap is smaller."""
    return (math.lgamma(ID_RANGE + 1) - math.lgamma(size + 1)
            - math.lgamma(ID_RANGE - size + 1)) / math.log(256)


def plot_space(scratch: Path, path: Path) -> None:
    (axes,) = plot.panels("bytes")
    ours = column_bytes(Installation(scratch).install_extension())
    axes.plot(SIZES, ours, label="hll", **plot.OURS)
    if "HLL_INCUMBENT" in os.environ:
        theirs = column_bytes(Installation(scratch).install_incumbent())
        axes.plot(SIZES, theirs, label="postgresql-hll", **plot.CLASSIC)
    axes.plot(SIZES, redis_bytes(scratch), label="Redis", **plot.THIRD)
    axes.plot(SIZES, [8 * size for size in SIZES], linestyle="--",
              label="exact set of bigints", **plot.GUIDE)
    axes.plot(SIZES, [ID_RANGE / 8] * len(SIZES), linestyle="-.",
              label=f"plain bitmap of {ID_RANGE:,} ids", **plot.GUIDE)
    axes.plot(SIZES, [least_bitmap_bytes(size) for size in SIZES],
              linestyle=":", label="that bitmap, ideally compressed",
              **plot.GUIDE)
    axes.set_yscale("log")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    plot.save(axes, path)
