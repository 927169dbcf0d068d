// Breadth-first search over (cell, wall already broken), packed into one int.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

public class Main {
    public static void main(String[] args) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
        String[] header = in.readLine().split(" ");
        int rows = Integer.parseInt(header[0]), columns = Integer.parseInt(header[1]);
        int width = columns + 2;
        char[] maze = new char[(rows + 2) * width];
        for (int row = 1; row <= rows; row++) in.readLine().getChars(0, columns, maze, row * width + 1);
        System.out.println(shortest(maze, width, rows * width + columns));
    }

    static int shortest(char[] maze, int width, int goal) {
        int[] length = new int[maze.length * 2], queue = new int[maze.length * 2];
        int[] steps = {-width, -1, 1, width};
        queue[0] = (width + 1) * 2;
        length[queue[0]] = 1;
        for (int head = 0, tail = 1; head < tail; head++) {
            int state = queue[head];
            if (state / 2 == goal) return length[state];
            for (int step : steps) {
                int cell = state / 2 + step;
                if (maze[cell] == 0) continue;
                int broken = state % 2 + maze[cell] - '0', next = cell * 2 + broken;
                if (broken > 1 || length[next] > 0) continue;
                length[next] = length[state] + 1;
                queue[tail++] = next;
            }
        }
        return -1;
    }
}
