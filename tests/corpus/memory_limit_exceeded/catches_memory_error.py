blocks = []
try:
    for _ in range(1000):
        blocks.append(b"x" * (1 << 20))
except MemoryError:
    blocks.clear()
print(3)
