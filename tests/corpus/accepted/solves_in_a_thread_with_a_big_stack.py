import threading


def solve():
    print(sum(map(int, input().split())))


threading.stack_size(256 << 20)
threading.Thread(target=solve).start()
