fn main() {
    let answer = String::from("3");
    drop(answer);
    println!("{answer}");
}
