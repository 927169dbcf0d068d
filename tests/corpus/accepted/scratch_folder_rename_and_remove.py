import os

os.mkdir("work")
with open("work/draft", "w") as draft:
    draft.write(input())
os.rename("work/draft", "work/final")
with open("work/final") as final:
    print(sum(map(int, final.read().split())))
os.remove("work/final")
os.rmdir("work")
