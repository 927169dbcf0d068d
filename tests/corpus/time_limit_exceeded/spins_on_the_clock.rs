fn main() {
    let start = std::time::Instant::now();
    while start.elapsed().as_secs() < 18 {}
    println!("3");
}
