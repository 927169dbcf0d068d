//! A description that would make too much is refused, with its place, the limit and the cure.

use crate::support::{RIGHT_C, Ran, Workspace};

fn refusal(input: &str, tests: usize) -> Ran {
    let work = Workspace::new();
    let spec = format!("reference = \"ref.c\"\ninput = '''\n{input}\n'''\ngenerate = {tests}\n");
    work.write("p/problem.toml", spec).write("p/ref.c", RIGHT_C);
    work.judge("gen -p p --out out").exits(2)
}

#[test]
fn nested_repeats_are_refused_when_the_problem_is_read() {
    let input = format!(
        "{}int(1, 2)\n{}",
        "repeat 2 {\n".repeat(40),
        "}\n".repeat(40)
    );
    refusal(&input, 3)
        .says("even the smallest input take more than 2 GiB")
        .says("problem.toml:26:8")
        .says("lower this size, or the counts");
}

#[test]
fn a_size_that_only_generation_finds_is_refused() {
    let input = "a: array(2, int(1, 1e6))\nrepeat a[1] {\nb: array(a[2], int(0, 1))\n}";
    refusal(input, 3)
        .says("`b`, on line 3 of the description, makes an input take more than 2 GiB")
        .says("lower the sizes and counts");
}

#[test]
fn too_many_large_tests_are_refused() {
    refusal("string(1e6, \"ab\")", 10_000)
        .says("10000 generated tests would take more than 8 GiB together; lower `generate`");
}
