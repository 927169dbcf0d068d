import sys

sys.setrecursionlimit(10**5)


def descend(depth):
    return descend(depth + 1)


descend(0)
