# Mistake: the hedgehog may enter a cell in the very minute that it floods.
r, c = map(int, input().split())
forest = {(y, x): kind for y in range(r) for x, kind in enumerate(input())}
queue = [(p, 0) for kind in "S*" for p in forest if forest[p] == kind]
answer = "KAKTUS"
for (y, x), minute in queue:
    for p in (y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1):
        if forest.get(p) == ".":
            forest[p] = forest[y, x]
            queue.append((p, minute + 1))
        elif forest.get(p) == "D" and forest[y, x] == "S" and answer == "KAKTUS":
            answer = minute + 1
print(answer)
