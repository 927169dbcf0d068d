import sys

print("Traceback (most recent call last):\nMemoryError\nSegmentation fault", file=sys.stderr)
print(sum(map(int, input().split())))
