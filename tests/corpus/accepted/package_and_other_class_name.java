package hw1;

import java.util.Scanner;

// Not "public class Main": a comment must not decide the name.
class Adder {
    static int add(int a, int b) {
        return a + b;
    }
}

public class Sum {
    public static void main(String... args) {
        Scanner in = new Scanner(System.in);
        System.out.println(Adder.add(in.nextInt(), in.nextInt()));
    }
}
