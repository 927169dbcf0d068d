// Goes level by level, entering a cell again only with more breaks left than ever before.
package main

import (
	"bufio"
	"fmt"
	"os"
)

type walker struct{ cell, left int }

func shortest(maze []byte, width, goal, breaks int) int {
	mostLeft := make([]int8, len(maze))
	for cell := range mostLeft {
		mostLeft[cell] = -1
	}
	level, next := []walker{{width + 1, breaks}}, []walker{}
	for length := 1; len(level) > 0; length++ {
		for _, w := range level {
			if w.cell == goal {
				return length
			}
			for _, cell := range [4]int{w.cell - width, w.cell - 1, w.cell + 1, w.cell + width} {
				if left := w.left - int(maze[cell]&1); maze[cell] != 0 && left > int(mostLeft[cell]) {
					mostLeft[cell] = int8(left)
					next = append(next, walker{cell, left})
				}
			}
		}
		level, next = next, level[:0]
	}
	return -1
}

func main() {
	in := bufio.NewReader(os.Stdin)
	var rows, columns, breaks int
	fmt.Fscan(in, &rows, &columns, &breaks)
	width := columns + 2
	maze := make([]byte, (rows+2)*width)
	for row := 1; row <= rows; row++ {
		var line string
		fmt.Fscan(in, &line)
		copy(maze[row*width+1:], line)
	}
	fmt.Println(shortest(maze, width, rows*width+columns, breaks))
}
