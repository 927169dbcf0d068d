// Allocates 512 MiB in all, but keeps 1 MiB.
public class Churn {
    static final byte[][] recent = new byte[64][];

    public static void main(String[] args) throws InterruptedException {
        Thread worker = new Thread(() -> {
            for (int i = 0; i < 32768; i++) recent[i % 64] = new byte[16384];
        });
        worker.start();
        worker.join();
        System.out.println(recent[0][0] + 3);
    }
}
