# Mistake: only an odd row difference is seen as unreachable; the columns have a parity too.
input()
r1, c1, r2, c2 = map(int, input().split())
a, b = abs(r1 - r2), abs(c1 - c2)
print(-1 if a % 2 else a // 2 + max(0, b - a // 2) // 2)
