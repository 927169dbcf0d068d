print(3)
return
