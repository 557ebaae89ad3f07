"""A player's entries are in the feed in their own order, whatever the clock does."""

import asyncio

import asyncpg

from tests.harness.play import Punter, ok

YEAR_IN_MICROSECONDS = 365 * 86_400 * 10**6


def test_a_commit_queued_under_a_clock_a_year_ahead_keeps_its_place(cluster, serve):
    url = cluster.new_database()
    server = serve(url)

    async def play():
        connection = await asyncpg.connect(url)
        await connection.execute("SELECT pg_advisory_lock(38, 0)")  # which the sequencer needs
        punter = Punter(server, 100)
        await connection.execute(f"UPDATE feed_queue SET turn = turn + {YEAR_IN_MICROSECONDS}")
        ok(punter.transfer("withdrawals", 100))
        await connection.close()

    asyncio.run(play())
    assert [entry["seq"] for entry in ok(server.op.get("/v1/entries"))["items"]] == [1, 2, 3]
