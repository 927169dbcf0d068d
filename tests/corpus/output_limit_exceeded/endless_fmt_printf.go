package main

import "fmt"

func main() {
	for i := 0; i < 200_000; i++ {
		fmt.Printf("%1000d\n", 3)
	}
}
