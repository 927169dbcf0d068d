public class Main {
    public static void main(String[] args) {
        long start = System.nanoTime();
        new Thread(() -> {
            while (System.nanoTime() - start < 18_000_000_000L) {}
        }).start();
        System.out.println(3);
    }
}
