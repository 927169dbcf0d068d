// The JVM refuses the array before touching it, so the peak memory stays small.
import java.util.Arrays;

public class Main {
    public static void main(String[] args) {
        int[] table = new int[250_000_000];
        Arrays.fill(table, 3);
        System.out.println(table[0]);
    }
}
