# Mistake: a large region needs up to 10,000 nested calls, and Python allows 1,000 by default.
def erase(grid, r, c, colour):
    if 0 <= r < n and 0 <= c < n and grid[r][c] == colour:
        grid[r][c] = None
        for dr, dc in (0, 1), (0, -1), (1, 0), (-1, 0):
            erase(grid, r + dr, c + dc, colour)


n = int(input())
lines = [input() for _ in range(n)]
for green in "GR":
    grid = [list(line.replace("G", green)) for line in lines]
    areas = 0
    for r in range(n):
        for c in range(n):
            if grid[r][c]:
                areas += 1
                erase(grid, r, c, grid[r][c])
    print(areas, end=" ")
