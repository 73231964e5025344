-- What scripts/demo shows. The variable "events" is the number of rows.
\set ON_ERROR_STOP on
\pset pager off
\pset footer off

CREATE EXTENSION hll;

CREATE FUNCTION error(estimate float8, exact bigint) RETURNS text
RETURN to_char(100 * (estimate - exact) / exact, 'S990.00%');

\echo Generating :events events over two months. Some users return far more often.
CREATE UNLOGGED TABLE events AS
SELECT date '2026-06-01' + (i * 61 / :events)::integer AS day,
       (:events / 4.0 * random() ^ 3)::bigint AS user_id
FROM setseed(0), generate_series(0, :events::bigint - 1) i;
VACUUM ANALYZE events;

CREATE TABLE daily_uniques (day date PRIMARY KEY, users hll(14,6) NOT NULL);

\echo
\echo == One sketch a day
\set rollup 'SELECT day, hll_add_agg(user_id) AS users FROM events GROUP BY day'
\echo :rollup
\timing on
-- Unlike INSERT, CREATE TABLE AS can use parallel workers.
CREATE TEMP TABLE sketches AS :rollup;
\timing off
INSERT INTO daily_uniques TABLE sketches;

\echo
\echo == The exact counts, for comparison
\set exact 'SELECT day, count(DISTINCT user_id) AS exact FROM events GROUP BY day'
\echo :exact
\timing on
CREATE TEMP TABLE exact_days AS :exact;
\timing off

\echo
SELECT day, round(#users) AS estimate, exact, error(#users, exact),
       pg_column_size(users) AS bytes
FROM daily_uniques JOIN exact_days USING (day) ORDER BY day LIMIT 7;

SELECT count(*) AS days,
       to_char(100 * avg(abs((#users) - exact) / exact), '990.00%') AS mean_error,
       to_char(100 * max(abs((#users) - exact) / exact), '990.00%') AS worst_error,
       pg_size_pretty(pg_table_size('events')) AS events_table,
       pg_size_pretty(pg_table_size('daily_uniques')) AS rollup_table
FROM daily_uniques JOIN exact_days USING (day);

\echo == Weeks and months, merged from the daily sketches with hll_union_agg
\timing on
CREATE TEMP TABLE merged AS
SELECT period, date_trunc(period, day)::date AS start,
       #hll_union_agg(users) AS estimate
FROM daily_uniques, unnest('{week,month}'::text[]) period GROUP BY 1, 2;
\timing off

\echo
\echo == The same, counted exactly from the events
\timing on
CREATE TEMP TABLE exact_periods AS
SELECT 'week' AS period, date_trunc('week', day::timestamp)::date AS start,
       count(DISTINCT user_id) AS exact
FROM events GROUP BY 2
UNION ALL
SELECT 'month', date_trunc('month', day::timestamp)::date,
       count(DISTINCT user_id)
FROM events GROUP BY 2;
\timing off

\echo
SELECT period, start, round(estimate) AS estimate, exact, error(estimate, exact)
FROM merged JOIN exact_periods USING (period, start) ORDER BY period DESC, start;

\echo == The plan of the rollup: each worker builds sketches, and the leader merges them
EXPLAIN (COSTS OFF) :rollup;
