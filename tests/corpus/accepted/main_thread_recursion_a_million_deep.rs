use std::hint::black_box;

fn descend(depth: u32) -> u32 {
    if depth == 0 {
        return 0;
    }
    black_box(descend(depth - 1)) + 1
}

fn main() {
    println!("{}", descend(black_box(1_000_000)) - 999_997);
}
