# Bellman-Ford: sweep the board until no square's turn count improves.
ladders, snakes = map(int, input().split())
jump = dict(map(int, input().split()) for _ in range(ladders + snakes))

turns = [float("inf")] * 101
turns[1] = 0
improved = True
while improved:
    improved = False
    for square in range(1, 100):
        for landing in range(square + 1, min(square + 6, 100) + 1):
            end = jump.get(landing, landing)
            if turns[square] + 1 < turns[end]:
                turns[end] = turns[square] + 1
                improved = True
print(turns[100])
