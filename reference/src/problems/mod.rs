//! One module per bundled problem: its solver, and its checker or extra validator if it has one.

pub mod algospot;
pub mod baby_shark;
pub mod break_a_wall;
pub mod break_a_wall_2;
pub mod break_a_wall_3;
pub mod break_a_wall_4;
pub mod colour_blindness;
pub mod death_knight;
pub mod dslr;
pub mod escape;
pub mod laboratory;
pub mod ladder_rigging;
pub mod laser_communication;
pub mod marble_escape;
pub mod marble_escape_2;
pub mod moving_maze;
pub mod population_movement;
pub mod prime_path;
pub mod snakes_and_ladders;
pub mod stone_groups;
pub mod sudoku;
pub mod teenage_shark;
