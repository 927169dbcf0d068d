# Mistake: the first action is taken to happen at night.
def solve():
    n, m, k = map(int, input().split())
    rows = [input() for _ in range(n)]
    level, seen, length = {(0, 0, k)}, set(), 1
    while level:
        following = set()
        for r, c, left in level:
            if (r, c) == (n - 1, m - 1):
                return length
            following.add((r, c, left))
            for y, x in (r, c + 1), (r + 1, c), (r, c - 1), (r - 1, c):
                if y in range(n) and x in range(m):
                    if rows[y][x] == "0":
                        following.add((y, x, left))
                    elif left and length % 2 == 0:
                        following.add((y, x, left - 1))
        length += 1
        level = {state for state in following if (state, length % 2) not in seen}
        seen.update((state, length % 2) for state in level)
    return -1


print(solve())
