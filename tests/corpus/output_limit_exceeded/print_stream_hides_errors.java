public class Main {
    public static void main(String[] args) {
        String line = "3 ".repeat(500);
        for (int i = 0; i < 200_000; i++) System.out.println(line);
    }
}
