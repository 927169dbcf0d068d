fn main() {
    let terms: Vec<String> = std::io::stdin().lines().map(Result::unwrap).collect();
    println!("{}", terms[1]);
}
