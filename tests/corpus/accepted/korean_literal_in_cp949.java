public class Main {
    public static void main(String[] args) {
        System.out.println("гу".equals("\uD569") ? 3 : -1);
    }
}
