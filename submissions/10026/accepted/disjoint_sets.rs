// Every cell starts as a region of its own; each successful union removes one.
fn root(parent: &mut [usize], mut cell: usize) -> usize {
    while parent[cell] != cell {
        parent[cell] = parent[parent[cell]];
        cell = parent[cell];
    }
    cell
}

fn regions(picture: &[u8], side: usize) -> usize {
    let mut parent: Vec<usize> = (0..picture.len()).collect();
    let mut count = picture.len();
    for cell in 0..picture.len() {
        let left = (cell % side > 0).then(|| cell - 1);
        for earlier in left.into_iter().chain(cell.checked_sub(side)) {
            let (a, b) = (root(&mut parent, cell), root(&mut parent, earlier));
            if picture[cell] == picture[earlier] && a != b {
                parent[a] = b;
                count -= 1;
            }
        }
    }
    count
}

fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let side = lines.next().unwrap().parse().unwrap();
    let picture: String = lines.collect();
    let ordinary = regions(picture.as_bytes(), side);
    let merged = regions(picture.replace('G', "R").as_bytes(), side);
    println!("{ordinary} {merged}");
}
