# Mistake: fills cells that have one candidate and never guesses, so hard grids keep their blanks.
grid = [list(map(int, input().split())) for _ in range(9)]
for _ in range(81):
    for r in range(9):
        for c in range(9):
            if grid[r][c] == 0:
                box = [grid[r // 3 * 3 + i // 3][c // 3 * 3 + i % 3] for i in range(9)]
                options = set(range(1, 10)).difference(grid[r], box, (row[c] for row in grid))
                if len(options) == 1:
                    grid[r][c] = options.pop()
for row in grid:
    print(*row)
