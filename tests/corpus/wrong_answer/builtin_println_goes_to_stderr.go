package main

func main() {
	println(3)
}
