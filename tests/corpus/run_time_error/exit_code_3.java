// A JVM told to exit when out of memory uses the same code.
public class Main {
    public static void main(String[] args) {
        System.exit(3);
    }
}
