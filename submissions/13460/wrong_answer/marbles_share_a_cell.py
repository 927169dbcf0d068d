# Mistake: each marble rolls as if the other were not there.
height, width = map(int, input().split())
cells = "".join(input() for _ in range(height))
hole = cells.find("O")


def rest(p, step):
    return p if p == hole or cells[p + step] == "#" else rest(p + step, step)


pairs = {(cells.find("R"), cells.find("B"))}
for count in range(1, 11):
    pairs = {(rest(r, s), rest(b, s)) for r, b in pairs for s in (1, -1, width, -width) if rest(b, s) != hole}
    if any(r == hole for r, _ in pairs):
        print(count)
        break
else:
    print(-1)
