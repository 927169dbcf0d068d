use std::io::Read;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let terms = text.split_whitespace().map(|t| t.parse::<i64>().unwrap());
    println!("{}", terms.sum::<i64>());
}
