# Mistake: rotates the number as written, so L turns 123 into 231 instead of 1230.
for _ in range(int(input())):
    a, b = map(int, input().split())
    path = {a: ""}
    queue = [a]
    for n in queue:
        if n == b:
            break
        s = str(n)
        for command, m in zip("DSLR", (n * 2 % 10000, (n - 1) % 10000, int(s[1:] + s[0]), int(s[-1] + s[:-1]))):
            if m not in path:
                path[m] = path[n] + command
                queue.append(m)
    print(path[b])
