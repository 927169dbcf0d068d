# Mistake: a plain queue finds the shortest route, not the one through the fewest walls.
m, n = map(int, input().split())
wall = {(y, x): int(digit) for y in range(n) for x, digit in enumerate(input())}
broken = {(0, 0): 0}
order = [(0, 0)]
for y, x in order:
    for room in (y, x + 1), (y + 1, x), (y, x - 1), (y - 1, x):
        if room in wall and room not in broken:
            broken[room] = broken[y, x] + wall[room]
            order.append(room)
print(broken[n - 1, m - 1])
