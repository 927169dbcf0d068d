//! Full-size mazes for the problems about breaking walls: the longest routes, the widest searches,
//! and goals that take exactly the breaks allowed, or one more.

use std::mem;

use super::{Family, Random, from_families};
use crate::grid::{Grid, Pos, Size, TOP_LEFT, pos};
use crate::problems::break_a_wall::{OPEN, WALL};

const LARGEST: Size = Size::square(1000);
const MOST_BREAKS: i32 = 10;

/// For 2206.
pub fn one_break(seed: u64) -> String {
    let maze = from_families(seed, &routes::<1>());
    format!(
        "{} {}\n{}",
        maze.size.rows,
        maze.size.cols,
        maze.to_packed()
    )
}

/// For 14442 and 16933.
pub fn many_breaks(seed: u64) -> String {
    let maze = from_families(seed, &routes::<MOST_BREAKS>());
    format!(
        "{} {} {MOST_BREAKS}\n{}",
        maze.size.rows,
        maze.size.cols,
        maze.to_packed()
    )
}

/// For 16946: the most regions, many regions of mixed sizes, vast ones beside many walls, and one
/// that fills a queue.
pub fn regions(seed: u64) -> String {
    let checkerboard = |_: &mut _| walls(LARGEST, |at| (at.row + at.col) % 2 == 1);
    let islands = |random: &mut _| scattered(LARGEST, 65, random);
    let continent = |random: &mut _| scattered(LARGEST, 30, random);
    let corridor = |random: &mut _| zigzag(nearly_largest(random));
    let map = from_families(
        seed,
        &[checkerboard, islands, continent, corridor, branching],
    );
    format!("{} {}\n{}", map.size.rows, map.size.cols, map.to_packed())
}

fn routes<const BREAKS: i32>() -> [Family<Grid<u8>>; 5] {
    [
        // Every shortcut is a trap, as the seal takes all the breaks.
        |random| sealed(zigzag(nearly_largest(random)), BREAKS),
        |random| zigzag(nearly_largest(random)),
        |random| sealed(scattered(LARGEST, 25, random), BREAKS),
        // No route: a search must run out of states to know that.
        |random| sealed(scattered(LARGEST, 2, random), BREAKS + 1),
        |random| sealed(branching(random), BREAKS),
    ]
}

fn nearly_largest(random: &mut Random) -> Size {
    Size::new(
        random.within(990..=LARGEST.rows),
        random.within(990..=LARGEST.cols),
    )
}

fn walls(size: Size, mut is_wall: impl FnMut(Pos) -> bool) -> Grid<u8> {
    let mut maze = Grid::from_fn(size, |at| if is_wall(at) { WALL } else { OPEN });
    maze[TOP_LEFT] = OPEN;
    maze[size.bottom_right()] = OPEN;
    maze
}

fn scattered(size: Size, percent: i32, random: &mut Random) -> Grid<u8> {
    walls(size, |_| random.percent(percent))
}

/// One corridor of stairs between diagonal walls, with doors at alternate ends. It takes in two
/// thirds of the cells, where a corridor along the rows takes in half.
fn zigzag(size: Size) -> Grid<u8> {
    let last = size.bottom_right();
    walls(size, |at| {
        let diagonal = at.row + at.col;
        let is_door = match diagonal / 3 % 2 {
            0 => at.row == 0 || at.col == last.col,
            _ => at.col == 0 || at.row == last.row,
        };
        diagonal % 3 == 2 && !is_door
    })
}

/// An H with a smaller H on each tip, and so on. The 16,384 last tips are equally far from the
/// start, so they are all in the queue at once, where open ground puts about 1000 cells there.
/// Only one of them leads on to the goal.
fn branching(random: &mut Random) -> Grid<u8> {
    const ARMS: [i32; 7] = [192, 96, 48, 24, 12, 6, 3];
    let mut maze = Grid::filled(LARGEST, WALL);
    let centre = pos(LARGEST.rows / 2, LARGEST.cols / 2);
    dig(&mut maze, TOP_LEFT, centre);
    let (mut tips, mut exit) = (vec![centre], centre);
    for arm in ARMS {
        for from in mem::take(&mut tips) {
            for (down, right) in [(-arm, -arm), (-arm, arm), (arm, -arm), (arm, arm)] {
                let tip = pos(from.row + down, from.col + right);
                dig(&mut maze, from, tip);
                tips.push(tip);
            }
        }
        exit = pos(exit.row + arm, exit.col + random.pick(&[-arm, arm]));
    }
    dig(&mut maze, LARGEST.bottom_right(), exit);
    maze
}

/// Opens a corridor along the row of `from`, then along the column of `to`.
fn dig(maze: &mut Grid<u8>, from: Pos, to: Pos) {
    for col in from.col.min(to.col)..=from.col.max(to.col) {
        maze[pos(from.row, col)] = OPEN;
    }
    for row in from.row.min(to.row)..=from.row.max(to.row) {
        maze[pos(row, to.col)] = OPEN;
    }
}

/// Wraps the goal in walls this thick, with open ground around them.
fn sealed(maze: Grid<u8>, thickness: i32) -> Grid<u8> {
    const OPEN_GROUND: i32 = 4;
    let goal = maze.size.bottom_right();
    walls(maze.size, |at| {
        let from_goal = (goal.row - at.row) + (goal.col - at.col);
        from_goal <= thickness || (from_goal > thickness + OPEN_GROUND && maze[at] == WALL)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problems::{break_a_wall, break_a_wall_2};

    #[test]
    fn the_sealed_zigzag_needs_every_break_and_most_of_the_cells() {
        let input = many_breaks(0);
        let cells: u32 = break_a_wall_2::solve(&input).trim().parse().unwrap();
        assert!(cells > 650_000, "{cells}");
        assert_eq!(
            break_a_wall_2::solve(&input.replacen(" 10\n", " 9\n", 1)),
            "-1\n"
        );
    }

    #[test]
    fn the_branching_maze_has_a_route_and_a_wide_frontier() {
        let mut maze = branching(&mut Random::new(0));
        let (mut frontier, mut widest) = (vec![TOP_LEFT], 0);
        maze[TOP_LEFT] = WALL;
        while !frontier.is_empty() {
            widest = widest.max(frontier.len());
            for at in mem::take(&mut frontier) {
                for next in LARGEST.neighbours(at) {
                    if mem::replace(&mut maze[next], WALL) == OPEN {
                        frontier.push(next);
                    }
                }
            }
        }
        assert_eq!(widest, 16_384);
        assert_eq!(maze[LARGEST.bottom_right()], WALL, "the goal is reached");
    }

    #[test]
    fn both_searches_agree_on_one_break() {
        let mut random = Random::new(1);
        for _ in 0..2000 {
            let Size { rows, cols } = Size::new(random.within(1..=8), random.within(1..=8));
            let maze = scattered(Size { rows, cols }, 40, &mut random).to_packed();
            assert_eq!(
                break_a_wall::solve(&format!("{rows} {cols}\n{maze}")),
                break_a_wall_2::solve(&format!("{rows} {cols} 1\n{maze}")),
                "{maze}"
            );
        }
    }
}
