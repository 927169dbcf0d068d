# Mistake: never steps down or left, because the goal lies up and to the right.
maze = [input() for _ in range(8)]
places = {(7, 0)}
for _ in range(8):
    places = {(r - up, c + right) for r, c in places for up in (0, 1) for right in (0, 1)}
    places = {(r, c) for r, c in places if r >= 0 and c < 8 and maze[r][c] == "."}
    maze = ["." * 8] + maze[:7]
    places = {(r, c) for r, c in places if maze[r][c] == "."}
print(int(bool(places)))
