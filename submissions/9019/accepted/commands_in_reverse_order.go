// Tries R, L, S, D in that order, so it often prints another of the shortest answers.
package main

import (
	"bufio"
	"fmt"
	"os"
)

func shortest(a, b int) string {
	var parent, queue [10000]int
	var command [10000]byte
	command[a], queue[0] = '.', a
	for head, tail := 0, 1; command[b] == 0; head++ {
		n := queue[head]
		for i, next := range [4]int{n%10*1000 + n/10, n%1000*10 + n/1000, (n + 9999) % 10000, n * 2 % 10000} {
			if command[next] == 0 {
				command[next], parent[next], queue[tail] = "RLSD"[i], n, next
				tail++
			}
		}
	}
	path := ""
	for n := b; n != a; n = parent[n] {
		path = string(command[n]) + path
	}
	return path
}

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer out.Flush()
	var cases, a, b int
	for fmt.Fscan(in, &cases); cases > 0; cases-- {
		fmt.Fscan(in, &a, &b)
		fmt.Fprintln(out, shortest(a, b))
	}
}
