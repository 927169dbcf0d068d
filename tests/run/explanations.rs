//! A failure is told in plain words, with its source line.

use crate::support::{Workspace, assert_verdict, has_language};

#[track_caller]
fn assert_explained(name: &str, source: &str, verdict: &str, line: u32, words: &str) {
    let result = Workspace::with_sum("").submit(name, source);
    assert_verdict(&result, verdict, words);
    assert_eq!(result["explanation"]["line"], line, "{result:#}");
    assert_eq!(result["explanation"]["file"], format!("./{name}"));
}

/// `statement` stands on line 5.
fn c_with(statement: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\nint seen[100], a, b; int main() {{ scanf(\"%d %d\", &a, &b);\n{statement}\n}}\n"
    )
}

#[test]
fn c_faults_are_named() {
    let faults = [
        (
            "*(volatile int *)(long)(a - 1) = 1;",
            "RE",
            "a null pointer is used",
        ),
        (
            "seen[a * 100000000] = b; puts(\"3\");",
            "RE",
            "index 100000000 is outside `seen`, which has 100 elements",
        ),
        ("printf(\"%d\", 7 / (a - 1));", "RE", "division by zero"),
        ("assert(a > b);", "RE", "the assertion `a > b` failed"),
        (
            "printf(\"%d\", 2147483647 + a);",
            "WA",
            "overflows `int`, which may explain the wrong answer",
        ),
    ];
    for (statement, verdict, words) in faults {
        assert_explained("sol.c", &c_with(statement), verdict, 5, words);
    }
}

#[test]
fn cpp_library_misuse_is_named() {
    let with = |statement: &str| {
        format!(
            "#include <vector>\nint main(int n, char **) {{ std::vector<int> cost;\n{statement}\n}}"
        )
    };
    assert_explained(
        "sol.cpp",
        &with("return cost[n];"),
        "RE",
        3,
        "an index is outside `cost`",
    );
    assert_explained(
        "sol.cpp",
        &with("return cost.back();"),
        "RE",
        3,
        "empty container",
    );
    assert_explained(
        "sol.cpp",
        &with("return cost.at(n);"),
        "RE",
        3,
        "uncaught exception std::out_of_range",
    );
}

#[test]
fn other_languages_give_their_line() {
    let crashes = [
        (
            "python",
            "random.py",
            "def f(a):\n    return a[5]\nf([])",
            "IndexError",
        ),
        (
            "java",
            "Sum.java",
            "class Sum { public static void main(String[] a) {\n new java.util.ArrayList<Integer>().get(5); } }",
            "IndexOutOfBounds",
        ),
        (
            "rust",
            "sol.rs",
            "fn main() { let v = vec![0; std::env::args().count()];\n println!(\"{}\", v[5]); }",
            "index out of bounds",
        ),
        ("javascript", "sol.js", "let a;\na.b.c = 1;", "TypeError"),
        (
            "go",
            "sol.go",
            "package main\nfunc main() { var a []int; println(a[5]) }",
            "index out of range",
        ),
    ];
    for (_, name, source, words) in crashes
        .into_iter()
        .filter(|(language, ..)| has_language(language))
    {
        assert_explained(name, source, "RE", 2, words);
    }
}

#[test]
fn endless_recursion_is_named_in_every_language() {
    let programs = [
        (
            "c",
            "sol.c",
            "volatile int v; int f(int n) { return v + f(n + 1) * v; } int main() { return f(0); }",
        ),
        (
            "c",
            "frames.c",
            "int f(int n) { volatile char b[1 << 20]; b[0] = n; return f(n + 1) + b[0]; } int main() { return f(0); }",
        ),
        ("python", "sol.py", "def f(n): return f(n + 1)\nf(0)"),
        (
            "python",
            "raised.py",
            "import sys\nsys.setrecursionlimit(10**9)\ndef f(n): return f(n + 1)\nf(0)",
        ),
        (
            "java",
            "A.java",
            "class A { static int f(int n) { return f(n + 1) + 1; } public static void main(String[] a) { f(0); } }",
        ),
        (
            "rust",
            "sol.rs",
            "fn f(n: u64) -> u64 { std::hint::black_box(f(n + 1)) + 1 } fn main() { f(0); }",
        ),
        (
            "javascript",
            "sol.js",
            "const f = (n) => f(n + 1) + 1; f(0);",
        ),
        (
            "go",
            "sol.go",
            "package main\nfunc f(n int) int { return f(n+1) + 1 }\nfunc main() { f(0) }",
        ),
    ];
    let work = Workspace::with_sum("[limits]\ntime = \"10s\"\nmemory = \"64MiB\"");
    for (_, name, source) in programs
        .into_iter()
        .filter(|(language, ..)| has_language(language))
    {
        let result = work.submit(name, source);
        let verdict = result["verdict"]
            .as_str()
            .filter(|it| ["RE", "MLE"].contains(it));
        assert_verdict(&result, verdict.unwrap_or("RE or MLE"), "stack exhausted");
    }
}

#[test]
fn harmless_undefined_behaviour_stays_accepted_and_explaining_can_be_turned_off() {
    let work = Workspace::with_sum("");
    assert_verdict(
        &work.submit(
            "sol.c",
            c_with("volatile int stray = seen[a - 2]; puts(\"3\");"),
        ),
        "AC",
        "",
    );
    work.write("sol.c", c_with("assert(a > b);"));
    let result = work.result("sol.c -p sum --no-explain");
    assert_verdict(&result, "RE", "SIGABRT");
    assert!(result["explanation"]["line"].is_null());
}
