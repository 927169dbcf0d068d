# Mistake: range(1, 10) ends at nine, so a win on the tenth tilt is missed.
import sys

_, width, *lines = sys.stdin.read().split()
toy = "".join(lines)


def move(ball, other, step):
    while toy[ball] != "O" and toy[ball + step] != "#" and (ball + step != other or toy[other] == "O"):
        ball += step
    return ball


level = {(toy.find("R"), toy.find("B"))}
for _ in range(1, 10):
    previous, level = level, set()
    for red, blue in previous:
        for step in -1, 1, -int(width), int(width):
            b = move(blue, move(red, blue, step), step)
            if toy[b] != "O":
                level.add((move(red, b, step), b))
    if any(toy[red] == "O" for red, _ in level):
        print(1)
        sys.exit()
print(0)
