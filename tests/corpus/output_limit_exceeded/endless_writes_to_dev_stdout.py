with open("/dev/stdout", "w") as out:
    for _ in range(10**8):
        out.write("3\n")
