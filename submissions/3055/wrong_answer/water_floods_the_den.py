# Mistake: the water runs into the den as if it were ground.
def grow(cells):
    return {(y + dy, x + dx) for y, x in cells for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0))}


def find(kinds):
    return {(y, x) for y, row in enumerate(rows) for x, kind in enumerate(row) if kind in kinds}


rows = [input() for _ in range(int(input().split()[0]))]
free, water, hedgehog, den = find(".D"), find("*"), find("S"), find("D")
minutes = 0
while hedgehog and not hedgehog & den:
    water = grow(water) & free
    free -= water
    hedgehog = grow(hedgehog) & free
    free -= hedgehog
    minutes += 1
print(minutes if hedgehog else "KAKTUS")
