"""Makes a cache older."""

import sqlite3

DAY = 86400


def let_pass(cache, days):
    with sqlite3.connect(cache) as database:
        for table, in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            database.execute(f"UPDATE {table} SET checked = checked - ?", [days * DAY])
        database.execute("UPDATE failures SET since = since - ?", [days * DAY])
    database.close()
