import time

start = time.monotonic()
printed = 0
while printed < 200_000 and time.monotonic() - start < 18:
    try:
        print("3 " * 500)
        printed += 1
    except OSError:
        pass
