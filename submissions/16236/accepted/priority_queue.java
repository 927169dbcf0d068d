// A heap ordered by (distance, row, column) yields the right meal first.
import java.util.PriorityQueue;
import java.util.Scanner;

public class Main {
    static final int SIDE = 22, CELLS = SIDE * SIDE, SHORE = Integer.MAX_VALUE;
    static final int[] sea = new int[CELLS];

    /** Returns distance * CELLS + cell for the next meal, or -1. */
    static int nextMeal(int shark, int size) {
        boolean[] seen = new boolean[CELLS];
        PriorityQueue<Integer> heap = new PriorityQueue<>();
        heap.add(shark);
        while (!heap.isEmpty()) {
            int key = heap.poll(), cell = key % CELLS;
            if (sea[cell] > 0 && sea[cell] < size) return key;
            for (int step : new int[] {-SIDE, -1, 1, SIDE}) {
                if (seen[cell + step] || sea[cell + step] > size) continue;
                seen[cell + step] = true;
                heap.add(key + CELLS + step);
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), shark = 0, size = 2, eaten = 0, seconds = 0;
        java.util.Arrays.fill(sea, SHORE);
        for (int i = 0; i < n * n; i++) {
            int cell = (i / n + 1) * SIDE + i % n + 1;
            sea[cell] = in.nextInt();
            if (sea[cell] == 9) shark = cell;
        }
        sea[shark] = 0;
        for (int meal; (meal = nextMeal(shark, size)) >= 0; ) {
            seconds += meal / CELLS;
            shark = meal % CELLS;
            sea[shark] = 0;
            if (++eaten == size) {
                size++;
                eaten = 0;
            }
        }
        System.out.println(seconds);
    }
}
