"""Uses parts of the standard library that need more of the system than they seem to."""

import getpass
import mimetypes
import os
import shelve
import shutil
import sqlite3
from multiprocessing.pool import ThreadPool

os.mkdir("a")
with shelve.open("a/store") as store:
    store["sum"] = sum(map(int, input().split()))
shutil.copytree("a", "b")
with shelve.open("b/store") as store, sqlite3.connect("sums.db") as database:
    database.execute("pragma journal_mode = wal")
    database.execute("create table sums (sum)")
    database.execute("insert into sums values (?)", [store["sum"]])
assert getpass.getuser() == "judge"
assert mimetypes.guess_type("a.html")[0] == "text/html"
with ThreadPool(2) as pool:
    print(*pool.map(abs, database.execute("select sum from sums").fetchone()))
