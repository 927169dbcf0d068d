import threading

threading.Thread(target=lambda: print([][3])).start()
