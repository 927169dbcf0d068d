fn main() {
    let table = std::hint::black_box(vec![3_u8; 1 << 30]);
    println!("{}", table[0]);
}
