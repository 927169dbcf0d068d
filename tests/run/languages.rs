//! Sources as students save them, and the toolchains behind them.

use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::{RIGHT_C, Ran, Workspace, assert_verdict, has_language, skip};

#[test]
fn any_file_name_is_judged_and_shown_as_it_is() {
    let work = Workspace::with_sum("");
    let names = [
        "-o.c",
        "2438 - 별 찍기.c",
        "it's (1).c",
        "{dir}.c",
        "\u{1100}\u{1175}\u{11b7}.c",
    ];
    for name in names {
        work.write(format!("class/{name}"), RIGHT_C);
    }
    #[cfg(target_os = "linux")]
    work.write(
        <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(b"class/\xb1\xe8.c"),
        RIGHT_C,
    );
    let ran = work.judge("run class -p sum").exits(0);
    assert_eq!(
        ran.stdout.matches("class/").count(),
        names.len() + usize::from(cfg!(target_os = "linux"))
    );
    names.into_iter().fold(ran, Ran::prints);
}

#[test]
fn korean_output_works_from_any_encoding_under_the_c_locale() {
    let work = Workspace::with_sum("");
    work.write("sum/tests/1.ans", "두 수의 합입니다\n");
    let programs = [
        (
            "cpp",
            "cpp",
            "#include <cstdio>\r\nint main() { std::puts(\"두 수의 합입니다\"); }\r\n",
        ),
        (
            "python",
            "py",
            "# -*- coding: cp949 -*-\r\nprint(\"두 수의 합입니다\")\r\n",
        ),
        (
            "java",
            "java",
            "class A { public static void main(String[] a) { System.out.println(\"두 수의 합입니다\"); } }",
        ),
    ];
    for (_, extension, text) in programs
        .into_iter()
        .filter(|(language, ..)| has_language(language))
    {
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        work.write(format!("class/utf8.{extension}"), text)
            .write(format!("class/utf16.{extension}"), utf16);
        work.write(
            format!("class/cp949.{extension}"),
            encoding_rs::EUC_KR.encode(text).0,
        );
    }
    Ran::of(
        work.command("run class -p sum")
            .env("LANG", "C")
            .env("LC_ALL", "C"),
    )
    .exits(0)
    .says("was read as CP949");
    work.judge("run class/cp949.cpp -p sum --encoding windows-1252 --no-explain")
        .exits(1);
}

#[test]
fn a_folder_can_be_one_submission() {
    let projects: [(&str, &[(&str, &str)]); 5] = [
        (
            "python",
            &[
                ("solve.py", "from lib.util import add\nprint(add(1, 2))"),
                ("lib/util.py", "def add(a, b): return a + b"),
            ],
        ),
        (
            "rust",
            &[
                (
                    "src/main.rs",
                    "mod add; fn main() { println!(\"{}\", add::add(1, 2)); }",
                ),
                ("src/add.rs", "pub fn add(a: i32, b: i32) -> i32 { a + b }"),
            ],
        ),
        (
            "java",
            &[
                (
                    "Sum-1.java",
                    "package hw; public class Sum { public static void main(String[] a) { System.out.println(Add.add(1, 2)); } }",
                ),
                (
                    "Add.java",
                    "package hw; class Add { static int add(int a, int b) { return a + b; } }",
                ),
            ],
        ),
        (
            "javascript",
            &[
                ("sol.js", "console.log(require('./add')(1, 2))"),
                ("add.js", "module.exports = (a, b) => a + b"),
            ],
        ),
        (
            "cpp",
            &[
                (
                    "a.cpp",
                    "#include <cstdio>\n#include \"b.cpp\"\nint main() { printf(\"%d\", three()); }",
                ),
                ("b.cpp", "int three() { return 3; }"),
            ],
        ),
    ];
    for (language, files) in projects
        .into_iter()
        .filter(|(language, _)| has_language(language))
    {
        let work = Workspace::with_sum("");
        work.write("hw/__MACOSX/._junk.c", [0, 5, 22]);
        for (name, text) in files {
            work.write(format!("hw/{name}"), text);
        }
        let result = work.result("hw --project -p sum");
        assert_verdict(&result, "AC", "");
        assert_eq!(result["language"], language);
    }
}

#[test]
fn a_compile_error_names_the_users_file_and_line() {
    let work = Workspace::with_sum("");
    let programs = [
        ("c", "hw 1.c", "int main() {\n  return x;\n}"),
        ("python", "hw 1.py", "a = 1\nprint a"),
        ("rust", "hw 1.rs", "fn main() {\n  x;\n}"),
        ("java", "hw 1.java", "class A {\n  int x = y;\n}"),
        ("javascript", "hw 1.js", "let a;\nlet a;"),
        ("go", "hw 1.go", "package main\nfunc main() { x() }"),
    ];
    for (_, name, text) in programs
        .into_iter()
        .filter(|(language, ..)| has_language(language))
    {
        let result = work.submit(name, text);
        assert_verdict(&result, "CE", "line 2: ");
        assert!(
            result["compiler_output"].as_str().unwrap().contains(name),
            "{result:#}"
        );
    }
}

#[test]
fn java_without_a_main_method_is_told_so() {
    if has_language("java") {
        let source = "public class Sum { public static void Main(String[] a) {} }";
        assert_verdict(
            &Workspace::with_sum("").submit("Sum.java", source),
            "CE",
            "no `main` method",
        );
    }
}

#[test]
fn a_missing_toolchain_is_a_fault_that_says_what_to_install() {
    let work = Workspace::with_sum("");
    work.write("sol.go", "package main");
    let result = Ran::of(
        work.command("run sol.go -p sum --format json")
            .env("PATH", work.path("nowhere")),
    )
    .exits(3)
    .result();
    assert_verdict(&result, "JE", "install Go");
    assert!(result["score"].is_null());
}

#[test]
fn a_broken_compiler_or_runtime_is_nobodys_verdict() {
    let work = Workspace::with_sum("");
    work.write(
        "broken.toml",
        "[c]\nflags = [\"-fno-such-flag\"]\n[python]\nrun = [\"{tool}\", \"--no-such-flag\"]",
    );
    work.write("sol.c", RIGHT_C).write("sol.py", "print(3)");
    assert_verdict(
        &work.result("sol.c -p sum --languages broken.toml"),
        "JE",
        "-fno-such-flag",
    );
    if has_language("python") {
        assert_verdict(
            &work.result("sol.py -p sum --languages broken.toml"),
            "JE",
            "cannot run even a trivial program",
        );
    }
}

#[test]
fn users_can_add_a_language() {
    let work = Workspace::with_sum("");
    let row =
        "[shell]\nextensions = [\"sh\"]\ntools = [\"sh\"]\nrun = [\"{tool}\", \"{dir}/{entry}\"]\n";
    work.write("more.toml", row)
        .write("sol.sh", "read a b; echo $((a + b))");
    assert_eq!(
        work.judge("run sol.sh -p sum --languages more.toml --format json")
            .exits(0)
            .result()["language"],
        "shell"
    );
    work.write("more.toml", row.replace("tools", "tols"));
    work.judge("run sol.sh -p sum --languages more.toml")
        .exits(2)
        .says("more.toml:3:")
        .says("did you mean `tools`");
}

#[test]
fn a_shim_is_resolved_and_a_virtual_environment_keeps_its_packages() {
    if !has_language("python") {
        return;
    }
    let work = Workspace::with_sum("");
    let made = std::process::Command::new("python3")
        .args(["-m", "venv", "--without-pip"])
        .arg(work.path("env"))
        .status();
    assert!(made.unwrap().success());
    let version = std::fs::read_dir(work.path("env/lib"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    work.write(version.join("site-packages/three.py"), "VALUE = 3")
        .write("sol.py", "import three\nprint(three.VALUE)");
    work.write(
        "shims/python3",
        format!(
            "#!/bin/sh\nexec '{}' \"$@\"\n",
            work.path("env/bin/python3").display()
        ),
    );
    std::fs::set_permissions(work.path("shims/python3"), PermissionsExt::from_mode(0o755)).unwrap();
    Ran::of(
        work.command("run sol.py -p sum")
            .env("PATH", work.path("shims")),
    )
    .exits(0);
    assert_verdict(
        &work.result("sol.py -p sum"),
        "RE",
        "No module named 'three'",
    );
}

#[test]
fn numpy_works_where_it_is_installed() {
    let imports = std::process::Command::new("/usr/bin/python3")
        .args(["-c", "import numpy"])
        .output();
    if !imports.is_ok_and(|output| output.status.success()) {
        return skip("numpy for /usr/bin/python3");
    }
    let work = Workspace::with_sum("");
    work.write("bin/unused", "").write(
        "sol.py",
        "import numpy\nprint(numpy.array(input().split(), int) @ numpy.ones(2, int))",
    );
    symlink("/usr/bin/python3", work.path("bin/python3")).unwrap();
    for level in crate::support::linux_levels() {
        Ran::of(
            work.command(&format!("run sol.py -p sum --sandbox {level}"))
                .env("PATH", work.path("bin")),
        )
        .exits(0);
    }
}

#[test]
fn a_precompiled_header_changes_nothing() {
    let work = Workspace::with_sum("[limits]\nmemory = \"16MiB\"");
    let program = |start: &str, body: &str| {
        format!("{start}#include <bits/stdc++.h>\nint main() {{ {body} }}\n")
    };
    for number in 0..4 {
        work.write(
            format!("accepted/{number}.cpp"),
            program(&format!("// {number}\n"), "std::cout << 3;"),
        );
    }
    work.write(
        "accepted/newer.cpp",
        program("", "std::cout << std::popcount(7u);"),
    );
    work.write(
        "run_time_error/checked.cpp",
        program(
            "#define _GLIBCXX_ASSERTIONS\n",
            "std::vector<int> v(1); v.reserve(9); v[1] = 3; std::cout << v[1];",
        ),
    );
    work.write(
        "compile_error/lacks_it.cpp",
        "int main() { std::cout << 3; }",
    );
    work.judge("run accepted run_time_error compile_error -p sum")
        .exits(0);

    // That header is trimmed. Each of these would get another verdict from it.
    let declaring = |start: &str, name: &str| {
        format!(
            "#include <bits/stdc++.h>\nusing namespace std;\n{start}int {name} = 3;\nint main() {{ cout << {name}; }}"
        )
    };
    work.write("later/compile_error/ambiguous.cpp", declaring("", "launch"))
        .write(
            "later/compile_error/pasted.cpp",
            declaring("#define NAME fut##ure\n", "NAME"),
        )
        .write(
            "later/accepted/feature.cpp",
            program(
                "",
                "\n#ifdef __cpp_lib_math_special_functions\nstd::cout << 3;\n#endif\n",
            ),
        );
    work.judge("run later/accepted later/compile_error -p sum")
        .exits(0);
}

#[test]
fn a_language_may_be_like_one_that_is_like_another() {
    let work = Workspace::with_sum("");
    work.write("sol.c99", RIGHT_C).write(
        "table.toml",
        "[c11]\nlike = \"c\"\n[c99]\nlike = \"c11\"\nextensions = [\"c99\"]",
    );
    work.judge("run sol.c99 -p sum --languages table.toml")
        .exits(0);
    work.write("table.toml", "[a]\nlike = \"b\"\n[b]\nlike = \"a\"");
    work.judge("list --languages table.toml")
        .exits(2)
        .says("the language `a` is like itself");
}
