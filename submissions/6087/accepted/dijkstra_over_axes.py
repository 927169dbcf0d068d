# A state is a cell and the axis of the beam: going along it is free, switching axis costs a mirror.
from heapq import heappop, heappush

width, height = map(int, input().split())
room = "".join(input() + "*" for _ in range(height)) + "*" * (width + 1)
start, goal = room.index("C"), room.rindex("C")
across, down = 1, width + 1

heap = [(0, start, across), (0, start, down)]
done = set()
while heap[0][1] != goal:
    mirrors, cell, axis = heappop(heap)
    if room[cell] != "*" and (cell, axis) not in done:
        done.add((cell, axis))
        heappush(heap, (mirrors, cell + axis, axis))
        heappush(heap, (mirrors, cell - axis, axis))
        heappush(heap, (mirrors + 1, cell, across + down - axis))
print(heap[0][0])
