import sys

sys.setrecursionlimit(10**6)


def descend(depth):
    return 0 if depth == 0 else descend(depth - 1) + 1


print(sum(map(int, input().split())) + descend(100_000) - 100_000)
