# Mistake: cells that touch only at a corner are put in one region.
def count(rows):
    left = {(r, c) for r in range(len(rows)) for c in range(len(rows))}
    regions = 0
    while left:
        regions += 1
        stack = [left.pop()]
        while stack:
            r, c = stack.pop()
            for y in r - 1, r, r + 1:
                for x in c - 1, c, c + 1:
                    if (y, x) in left and rows[y][x] == rows[r][c]:
                        left.remove((y, x))
                        stack.append((y, x))
    return regions


picture = [input() for _ in range(int(input()))]
print(count(picture), count([row.replace("G", "R") for row in picture]))
