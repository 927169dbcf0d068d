fn main() {
    println!("{:?}", 1_i32.checked_add(2));
}
