class Node {
    private void main() {}
}

class Sum {
    public static void main(String[] args) {
        System.out.println(3);
    }
}
