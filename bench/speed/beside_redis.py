"""Redis's sketches, in Redis and here."""

import os
from pathlib import Path

import redis

from harness.process import CHECKOUT, run
from harness.redis import Redis

from .arena import Arena, Job, duration, print_header, print_row, ratio
from .grouping import create_tables

KEYS = 5000


def pfadd_job(arena: Arena, server: Redis, batch: int) -> Job:
    """Pipes the names in `visits` to Redis, `batch` to a command."""
    commands = server.folder / f"commands-{batch}"
    query = "COPY (SELECT name FROM visits) TO STDOUT"
    names = arena.ours.server.psql(query).split()
    with open(commands, "w", newline="") as file:
        for first in range(0, len(names), batch):
            words = ["PFADD", "users", *names[first:first + batch]]
            file.write(f"*{len(words)}\r\n" + "".join(
                f"${len(word)}\r\n{word}\r\n" for word in words))

    def job() -> None:
        run("redis-cli", "-s", server.socket, "DEL", "users")
        with open(commands) as file:
            run("redis-cli", "-s", server.socket, "--pipe", stdin=file)
    return job


def kernel_times(scratch: Path) -> list[list[str]]:
    program = scratch / "kernels"
    run(os.environ.get("CC", "gcc"), "-O2", "-ftree-vectorize", "-I", "src",
        "bench/speed/kernels.c", *CHECKOUT.glob("src/core/*.c"), "-lm",
        "-o", program, cwd=CHECKOUT)
    return [line.split() for line in run(program).splitlines()]


def row(work: str, theirs: float, ours: float) -> None:
    print_row(work, duration(theirs), duration(ours), ratio(theirs, ours))


def compare(arena: Arena, server: Redis) -> None:
    ours = arena.ours
    client = redis.Redis(unix_socket_path=str(server.socket))
    print_header(f"Beside Redis {client.info()['redis_version']}",
                 ("Work", "Redis", "hll", "Lead"))
    build = ours.job("SELECT hll_redis_add_agg(name) IS NULL FROM visits")
    for batch in 1, 1000:
        row(f"add a string, {batch:,} to a pipelined PFADD", *arena.time(
            pfadd_job(arena, server, batch), build, per=arena.rows))

    ours.create_table("from_redis", f"""
        WITH kinds AS MATERIALIZED (
            SELECT i % 40 AS k, hll_redis_add_agg(i::text) AS s
            FROM generate_series(1, 4000000) i GROUP BY 1)
        SELECT s FROM generate_series(1, {KEYS}) n JOIN kinds ON k = n % 40""")
    ours.run("""
        CREATE TABLE strings (string bytea);
        ALTER TABLE strings ALTER string SET STORAGE EXTERNAL;
        INSERT INTO strings SELECT hll_to_redis(s) FROM from_redis""")
    strings = ours.connection.execute("SELECT * FROM strings", binary=True)
    keys = {f"key:{n}": string for n, (string,) in enumerate(strings)}
    client.mset(keys)

    pfmerge, sql, imported, exported = arena.time(
        lambda: client.pfmerge("union", *keys),
        ours.job("SELECT hll_union_agg(s) IS NULL FROM from_redis"),
        ours.job("SELECT count(hll_from_redis(string)) FROM strings"),
        ours.job("SELECT count(hll_to_redis(s)) FROM from_redis"), per=KEYS)
    # The server's own clock leaves out the client's work on 5,000 names.
    pfmerge = min(pfmerge, 1000 * client.info("commandstats")[
        "cmdstat_pfmerge"]["usec_per_call"] / KEYS)
    row("merge a dense sketch, through SQL", pfmerge, sql)
    kernels = kernel_times(server.folder)
    for name, merge, _ in kernels:
        row(f"merge a dense sketch, bare {name} kernel", pfmerge, float(merge))
    for name, _, write in kernels:
        print_row(f"encode one, bare {name} kernel", "",
                  duration(float(write)), "")
    print_row("`hll_from_redis`, dense", "", duration(imported), "")
    print_row("`hll_to_redis`, dense", "", duration(exported), "")
    for size in 100, 1000, 10_000, 1_000_000:
        client.delete("sized")
        client.pfadd("sized", *range(1, size + 1))
        theirs = client.strlen("sized")
        stored = ours.value("SELECT pg_column_size(hll_redis_add_agg(i::text))"
                            f" FROM generate_series(1, {size}) i")
        print_row(f"bytes for {size:,} values", f"{theirs:,}", f"{stored:,}",
                  ratio(theirs, stored))


def sketches(arena: Arena) -> None:
    create_tables(arena)
    with Redis(arena.ours.server.installation.scratch) as server:
        compare(arena, server)
