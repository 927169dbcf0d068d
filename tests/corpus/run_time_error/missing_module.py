import module_that_is_not_installed

print(3)
