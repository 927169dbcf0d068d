import time

while time.process_time() < 10:
    try:
        print(sum(map(int, input().split())))
    except BaseException:
        pass
