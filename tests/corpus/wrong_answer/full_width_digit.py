import sys

sys.stdout.buffer.write("\uff13\n".encode())
