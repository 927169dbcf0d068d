//! Encodings and line ends of a problem's files, and of its submissions.

use crate::support::{Workspace, assert_verdict};

#[test]
fn a_driver_is_read_in_the_named_encoding() {
    let work = Workspace::with_sum("");
    // No detector would take this byte for Greek.
    work.write("sum/tests/1.ans", "aιb\n")
        .write(
            "sum/include/c/main.c",
            b"#include <stdio.h>\nint main(void) { puts(\"a\xe9b\"); }\n",
        )
        .write("a.c", "int unused;\n");
    assert_verdict(&work.result("a.c -p sum --encoding iso-8859-7"), "AC", "");
}
