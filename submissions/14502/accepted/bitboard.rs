// The map fits in 64 bits, so one round of spreading is four shifts.
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;

fn safe_cells(mut virus: u64, mut empty: u64) -> u32 {
    while virus != 0 {
        let sideways = (virus << 1 & !LEFT_COLUMN) | (virus & !LEFT_COLUMN) >> 1;
        virus = (sideways | virus << 8 | virus >> 8) & empty;
        empty &= !virus;
    }
    empty.count_ones()
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut virus = 0;
    let mut spots = Vec::new();
    for (row, line) in text.lines().skip(1).enumerate() {
        for (column, cell) in line.split_whitespace().enumerate() {
            let bit = 1_u64 << (row * 8 + column);
            match cell {
                "0" => spots.push(bit),
                "2" => virus |= bit,
                _ => {}
            }
        }
    }
    let empty: u64 = spots.iter().sum();
    let mut best = 0;
    for (i, first) in spots.iter().enumerate() {
        for (j, second) in spots[..i].iter().enumerate() {
            for third in &spots[..j] {
                best = best.max(safe_cells(virus, empty ^ first ^ second ^ third));
            }
        }
    }
    println!("{best}");
}
