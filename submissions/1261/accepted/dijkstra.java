// Dijkstra's algorithm. A cell costs the same from every side, so the first contact is the best.
import java.util.PriorityQueue;
import java.util.Scanner;

public class Main {
    record Room(int walls, int row, int column) {}

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int columns = in.nextInt(), rows = in.nextInt();
        char[][] unvisited = new char[rows + 2][columns + 2];
        for (int row = 1; row <= rows; row++) in.next().getChars(0, columns, unvisited[row], 1);

        PriorityQueue<Room> heap = new PriorityQueue<>((a, b) -> a.walls - b.walls);
        Room room = new Room(0, 1, 1);
        for (; room.row != rows || room.column != columns; room = heap.poll()) {
            for (int[] step : new int[][] {{0, 1}, {1, 0}, {0, -1}, {-1, 0}}) {
                int row = room.row + step[0], column = room.column + step[1];
                if (unvisited[row][column] == 0) continue;
                heap.add(new Room(room.walls + unvisited[row][column] - '0', row, column));
                unvisited[row][column] = 0;
            }
        }
        System.out.println(room.walls);
    }
}
