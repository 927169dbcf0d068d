import sys

sys.stderr.write("debug 123\n" * 100_000)
print(sum(map(int, input().split())))
