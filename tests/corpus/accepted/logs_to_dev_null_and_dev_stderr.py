for device in ("/dev/null", "/dev/stderr"):
    with open(device, "w") as log:
        print("starting", file=log)
print(sum(map(int, input().split())))
