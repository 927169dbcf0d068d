//! Encodings and line ends of a problem's files, and of its submissions.

use encoding_rs::{EUC_KR, GBK};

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

const COUNT_BYTES: &str = "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() >= 0) n++; printf(\"%d\\n\", n); }\n";

/// Asserts how many bytes of `input` a program reads, under this spec.
fn assert_reads(spec: &str, input: &[u8], count: usize) {
    let work = Workspace::with_sum(spec);
    work.write("sum/tests/1.in", input)
        .write("sum/tests/1.ans", format!("{count}\n"));
    assert_verdict(&work.submit("count.c", COUNT_BYTES), "AC", "");
}

const EXACT: &str = "checker.kind = \"exact\"";

#[test]
fn the_spec_says_how_much_of_a_test_is_changed_at_any_size() {
    for length in [0, 70_000, 8 << 20] {
        let input = [&vec![b'a'; length][..], b"caf\xe9\r\n"].concat();
        assert_reads("encoding = \"bytes\"", &input, length + 6);
        assert_reads(EXACT, &input, length + 5);
        // This is three bytes of UTF-8.
        assert_reads("encoding = \"windows-874\"", &input, length + 7);
    }
}

#[test]
fn a_package_keeps_its_tests_encoding() {
    let work = Workspace::new();
    work.write("p/problem.yaml", "limits: {time_limit: 2}")
        .write("p/data/secret/1.in", b"caf\xe9\r\n")
        .write("p/data/secret/1.ans", "5\n")
        .write("count.c", COUNT_BYTES);
    assert_verdict(
        &work.result("count.c -p p --encoding windows-1252"),
        "AC",
        "",
    );
}

#[test]
fn exact_wants_crlf_where_only_the_answers_have_it() {
    let work = Workspace::with_sum(EXACT);
    work.write("sum/tests/1.ans", b"\xe9\r\n");
    let program = "#include <stdio.h>\nint main(void) { puts(\"\\xe9\\r\"); }\n";
    work.write("a.c", program)
        .judge("run a.c -p sum")
        .exits(0)
        .says("1.ans is not UTF-8")
        .says("checker wants CRLF");
    work.write("sum/tests/1.in", "1 2\r\n");
    assert_verdict(&work.submit("a.c", program), "WA", "");
}

#[test]
fn one_guess_serves_all_of_a_problems_files() {
    let work = Workspace::with_sum("");
    // Alone, the answer is too short for a right guess, and so is the driver.
    let driver = "#include <stdio.h>\nint main(void) { puts(\"是\"); }\n";
    work.write(
        "sum/statement.md",
        GBK.encode("判断输入的整数是不是奇数，如果是奇数就输出结果。")
            .0,
    )
    .write("sum/tests/1.ans", GBK.encode("是\n").0)
    .write("a.c", driver);
    work.judge("run a.c -p sum")
        .exits(0)
        .says("converted from GBK");
    work.write("sum/include/c/main.c", GBK.encode(driver).0)
        .write("a.c", "int unused;\n");
    work.judge("run a.c -p sum").exits(0);
}

#[test]
fn the_encoding_key_covers_the_spec_and_the_tests_and_the_flag_replaces_it() {
    let work = Workspace::with_sum("");
    work.write(
        "sum/problem.toml",
        EUC_KR.encode("title = \"합\"\nencoding = \"cp949\"").0,
    )
    .write("sum/tests/1.ans", EUC_KR.encode("합\n").0)
    .write(
        "a.c",
        "#include <stdio.h>\nint main(void) { puts(\"합\"); }\n",
    );
    work.judge("run a.c -p sum").exits(0);
    work.judge("show sum").exits(0).prints("합");
    work.judge("run a.c -p sum --encoding gbk --no-explain")
        .exits(1);
}

#[test]
fn a_test_with_zero_bytes_is_named_unless_it_is_declared_binary() {
    let work = Workspace::with_sum("");
    // UTF-16 without its BOM.
    work.write("sum/tests/1.in", b"1\0\r\0\n\0")
        .write("sum/tests/1.ans", "6\n")
        .write("count.c", COUNT_BYTES);
    work.judge("run count.c -p sum")
        .says("1.in holds zero bytes");
    work.write("sum/problem.toml", "encoding = \"bytes\"");
    assert_eq!(work.judge("run count.c -p sum").exits(0).stderr, "");
}

#[test]
fn the_problems_encoding_serves_its_submissions() {
    let program =
        "#include <stdio.h>\nint main(void) { puts(\"是\"); } // 判断输入的整数是不是奇数\n";
    // The guess from this answer is wrong, but equal bytes stay equal.
    let work = Workspace::with_sum("");
    work.write("sum/tests/1.ans", GBK.encode("是\n").0);
    assert_verdict(&work.submit("a.c", GBK.encode(program).0), "AC", "");
    let work = Workspace::with_sum("encoding = \"cp949\"");
    work.write("sum/tests/1.ans", "합\n");
    let program = "#include <stdio.h>\nint main(void) { puts(\"합\"); }\n";
    assert_verdict(&work.submit("a.c", EUC_KR.encode(program).0), "AC", "");
}
