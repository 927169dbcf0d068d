with open("/dev/stdin") as source, open("/dev/stdout", "w") as sink:
    print(sum(map(int, source.read().split())), file=sink)
