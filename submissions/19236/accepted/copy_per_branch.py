# Tries every meal. Each branch works on its own copy of the sea, a map from cell to (number, heading).
HEADINGS = [(-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1)]


def ahead(cell, heading, steps=1):
    return cell[0] + HEADINGS[heading][0] * steps, cell[1] + HEADINGS[heading][1] * steps


def swim(sea, shark):
    for number in sorted(fish[0] for fish in sea.values()):
        cell = next(cell for cell in sea if sea[cell][0] == number)
        _, heading = sea.pop(cell)
        while (target := ahead(cell, heading)) == shark or min(target) < 0 or max(target) > 3:
            heading = (heading + 1) % 8
        if target in sea:
            sea[cell] = sea[target]
        sea[target] = number, heading


def feast(sea, shark):
    number, heading = sea.pop(shark)
    swim(sea, shark)
    line = (ahead(shark, heading, steps) for steps in (1, 2, 3))
    return number + max((feast(dict(sea), cell) for cell in line if cell in sea), default=0)


rows = [list(map(int, input().split())) for _ in range(4)]
print(feast({(r, c): (rows[r][2 * c], rows[r][2 * c + 1] - 1) for r in range(4) for c in range(4)}, (0, 0)))
