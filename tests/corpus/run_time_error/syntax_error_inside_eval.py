# The source compiles; the SyntaxError comes from evaluating "1 2" at run time.
print(eval(input()))
