# Mistake: forgets that a win must take at most ten tilts.
n, m = map(int, input().split())
text = "".join(input() for _ in range(n))
todo = [(text.index("R"), text.index("B"))]
known = set(todo)
won = False
while todo:
    marbles = todo.pop()
    for d in 1, m, -1, -m:
        now = list(marbles)
        for i in 0, 1, 0:
            while now[i] and text[now[i] + d] != "#" and now[i] + d not in now:
                now[i] = 0 if text[now[i] + d] == "O" else now[i] + d
        red, blue = now
        if blue and not red:
            won = True
        elif blue and (red, blue) not in known:
            known.add((red, blue))
            todo.append((red, blue))
print(int(won))
