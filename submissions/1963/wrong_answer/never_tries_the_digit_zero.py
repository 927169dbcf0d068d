# Mistake: to avoid a leading zero it leaves out 0 in every position.
primes = {str(n) for n in range(1000, 10000) if all(n % d for d in range(2, 100))}
near = {p: primes & {p[:i] + d + p[i + 1 :] for i in range(4) for d in "123456789"} for p in primes}
for _ in range(int(input())):
    start, end = input().split()
    count = {start: 0}
    queue = [start]
    for p in queue:
        for q in near[p]:
            if q not in count:
                count[q] = count[p] + 1
                queue.append(q)
    print(count.get(end, "Impossible"))
