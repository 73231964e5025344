#!/usr/bin/python3
"""Merge Redis's HyperLogLog keys into the table redis_archive.

Redis is only read, and a second run changes nothing. Keys that cannot be
archived are reported, and make the exit status 1.
"""

import argparse
import sys

import psycopg
import redis

CREATE = """CREATE TABLE IF NOT EXISTS redis_archive (
                key text PRIMARY KEY, users hll(14,6) NOT NULL)"""
MERGE = """INSERT INTO redis_archive AS a
           VALUES (convert_from(%s, 'UTF8'), hll_from_redis(%s))
           ON CONFLICT (key) DO UPDATE SET users = a.users || excluded.users"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("redis", help="a redis:// or unix:// URL")
    parser.add_argument("postgres", help="a connection string")
    parser.add_argument("pattern", help="the keys, as for SCAN's MATCH")
    arguments = parser.parse_args()

    source = redis.Redis.from_url(arguments.redis)
    status = 0
    with psycopg.connect(arguments.postgres, autocommit=True) as target:
        target.execute(CREATE)
        for key in source.scan_iter(arguments.pattern, count=1000):
            try:
                # A key may expire between SCAN and GET.
                if (value := source.get(key)) is not None:
                    target.execute(MERGE, (key, value))
            except (redis.ResponseError, psycopg.DataError) as error:
                print(f"skipped {key!r}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (redis.RedisError, psycopg.Error, ValueError) as failure:
        sys.exit(str(failure))
