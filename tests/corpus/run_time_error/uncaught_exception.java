public class Main {
    public static void main(String[] args) {
        System.out.println(Integer.parseInt("1 2"));
    }
}
