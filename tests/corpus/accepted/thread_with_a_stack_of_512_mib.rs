// The stack is reserved, not touched.
fn main() {
    let worker = std::thread::Builder::new().stack_size(512 << 20).spawn(|| {
        let text = std::fs::read_to_string("/dev/stdin").unwrap();
        let (a, b) = text.trim().split_once(' ').unwrap();
        a.parse::<i32>().unwrap() + b.parse::<i32>().unwrap()
    });
    println!("{}", worker.unwrap().join().unwrap());
}
