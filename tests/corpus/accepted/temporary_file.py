import tempfile

with tempfile.TemporaryFile("w+") as notes:
    notes.write(input())
    notes.seek(0)
    print(sum(map(int, notes.read().split())))
