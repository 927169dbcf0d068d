fn main() {
    let line = "3 ".repeat(500);
    for _ in 0..200_000 {
        println!("{line}");
    }
}
