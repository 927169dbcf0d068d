public class Main {
    public static void main(String[] args) {
        int 합 = "합".getBytes().length;
        System.out.println(합);
    }
}
