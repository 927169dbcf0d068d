import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Loaded before a Java program, to note the stacks of its running threads every 10 ms. */
public final class JudgeSampler extends Thread {
    private static final int INTERVAL_MILLISECONDS = 10;
    private static final int MOST_FRAMES = 64;
    private static final int MOST_THREADS = 256;

    public static void premain(String options) {
        Thread sampler = new JudgeSampler();
        sampler.setDaemon(true);
        sampler.start();
    }

    @Override
    public void run() {
        Thread[] threads = new Thread[MOST_THREADS];
        try (OutputStream samples = new FileOutputStream(System.getenv("JUDGE_SAMPLES"), true)) {
            while (true) {
                sleep(INTERVAL_MILLISECONDS);
                for (int i = enumerate(threads) - 1; i >= 0; i--) {
                    if (threads[i] != this && threads[i].getState() == State.RUNNABLE) {
                        samples.write(stack(threads[i].getStackTrace()).getBytes(StandardCharsets.UTF_8));
                    }
                }
            }
        } catch (IOException | InterruptedException stopped) {
            // The samples so far are kept.
        }
    }

    /** It is empty for a thread that only waits for the others to end. */
    private static String stack(StackTraceElement[] frames) {
        StringBuilder text = new StringBuilder(frames.length == 0 ? "" : "Stack\n");
        for (int i = 0; i < Math.min(frames.length, MOST_FRAMES); i++) {
            String owner = frames[i].getClassName();
            // A program may have a `Stack.java` of its own.
            if (owner.startsWith("java.") || owner.startsWith("jdk.") || owner.startsWith("sun.")) {
                text.append("library\n");
                continue;
            }
            text.append("File \"").append(frames[i].getFileName());
            text.append("\", line ").append(frames[i].getLineNumber());
            text.append(" in ").append(frames[i].getMethodName()).append('\n');
        }
        return text.toString();
    }
}
