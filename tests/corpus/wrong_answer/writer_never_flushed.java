import java.io.PrintWriter;

public class Main {
    public static void main(String[] args) {
        new PrintWriter(System.out).println(3);
    }
}
