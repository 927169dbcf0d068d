import java.util.Arrays;

public class Main {
    public static void main(String[] args) {
        byte[][] blocks = new byte[1024][];
        for (int i = 0; i < blocks.length; i++) {
            blocks[i] = new byte[1 << 20];
            Arrays.fill(blocks[i], (byte) 3);
        }
        System.out.println(blocks[0][0]);
    }
}
