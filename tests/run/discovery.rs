//! Which submissions a search of a folder finds.

use std::os::unix::fs::symlink;

use super::printing;
use crate::support::{RIGHT_C, Workspace};

#[test]
fn a_linked_folder_is_followed_and_any_other_link_is_named() {
    let work = Workspace::with_sum("");
    work.write("solutions/ok.c", RIGHT_C)
        .write("elsewhere/bad.c", printing("4"));
    for (target, link) in [
        ("../elsewhere", "week2"),
        ("../elsewhere", "week3"),
        ("../moved", "week4"),
        (".", "loop"),
        ("an editor's lock", ".#ok.c"),
    ] {
        symlink(target, work.path("solutions").join(link)).unwrap();
    }
    let ran = work
        .judge("run solutions -p sum --no-explain --format json")
        .exits(1)
        .says("solutions/week3 is passed over: another link")
        .says("the link solutions/week4 cannot be followed");
    assert!(!ran.stderr.contains("#ok.c"), "{}", ran.stderr);
    let results = ran.results();
    let names: Vec<_> = results.iter().map(|result| &result["submission"]).collect();
    assert_eq!(names, ["solutions/ok.c", "solutions/week2/bad.c"]);
}
