public class Main {
    public static void main(String[] args) {
        byte[] big = new byte[124 << 20];
        big[args.length] = 3;
        System.out.println(big[0]);
    }
}
