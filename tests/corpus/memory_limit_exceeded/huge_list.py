table = [3] * 100_000_000
print(table[0])
