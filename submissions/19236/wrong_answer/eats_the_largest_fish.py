# Mistake: always takes the largest number in line instead of trying every choice.
import sys

MOVE = [0, -1j, -1 - 1j, -1, -1 + 1j, 1j, 1 + 1j, 1, 1 - 1j]
values = list(map(int, sys.stdin.read().split()))
grid = {complex(i % 4, i // 4): values[2 * i] for i in range(16)}
facing = dict(zip(values[::2], values[1::2]))
shark, total = 0j, 0
while grid[shark]:
    eaten, grid[shark] = grid[shark], 0
    total += eaten
    for fish in sorted(filter(None, grid.values())):
        here = next(p for p in grid if grid[p] == fish)
        while (there := here + MOVE[facing[fish]]) not in grid or there == shark:
            facing[fish] = facing[fish] % 8 + 1
        grid[here], grid[there] = grid[there], fish
    shark = max((shark + MOVE[facing[eaten]] * k for k in range(4)), key=lambda p: grid.get(p, 0))
print(total)
