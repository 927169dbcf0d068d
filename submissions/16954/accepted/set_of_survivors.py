# Tracks every cell where the player can be. After eight seconds no wall is left.
walls = {(r, c) for r in range(8) for c, cell in enumerate(input()) if cell == "#"}
board = {(r, c) for r in range(8) for c in range(8)}
alive = {(7, 0)}
for _ in range(8):
    steps = {(r + dr, c + dc) for r, c in alive for dr in (-1, 0, 1) for dc in (-1, 0, 1)}
    dropped = {(r + 1, c) for r, c in walls}
    alive = (steps & board) - walls - dropped
    walls = dropped
print(1 if alive else 0)
