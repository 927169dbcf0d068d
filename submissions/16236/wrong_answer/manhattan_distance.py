# Mistake: measures straight across the grid, as if larger fish were not in the way.
cells = [(r, c, int(v)) for r in range(int(input())) for c, v in enumerate(input().split())]
y, x, _ = next(cell for cell in cells if cell[2] == 9)
fish = {(r, c): v for r, c, v in cells if 1 <= v <= 6}
size, hunger, time = 2, 2, 0
while food := [(abs(r - y) + abs(c - x), r, c) for (r, c), v in fish.items() if v < size]:
    distance, y, x = min(food)
    del fish[y, x]
    time += distance
    hunger -= 1
    if hunger == 0:
        size = hunger = size + 1
print(time)
