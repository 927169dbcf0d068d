//! A teacher's own `flags` and `paths` in the language table.

use crate::support::{RIGHT_C, Workspace, assert_verdict};

const JUDGED: &str = "-p sum --languages table.toml";

#[test]
fn what_the_teachers_flags_refuse_gets_no_second_try() {
    let work = Workspace::with_sum("");
    work.write(
        "table.toml",
        "[c]\nflags = [\"-Wall\", \"-Werror\"]\n[cpp]\nflags = [\"-std=c++11\"]",
    );
    let main = "#include <stdio.h>\nint main() { printf(\"%d\", three()); }\n";
    work.write(
        "compile_error/implicit.c",
        format!("{main}int three() {{ return 3; }}"),
    )
    .write(
        "compile_error/newer.cpp",
        format!("auto three() {{ return 3; }}\n{main}"),
    )
    .write(
        "compile_error/windows.c",
        RIGHT_C.replace("scanf", "scanf_s"),
    );
    work.judge(&format!("run compile_error {JUDGED}"))
        .exits(0)
        .prints("3 CE");
    work.judge("run compile_error -p sum").prints("3 AC");
}

#[test]
fn flags_that_refuse_our_own_test_program_give_no_je() {
    let work = Workspace::with_sum("");
    // The last one forbids `printf`.
    let flags = r#""-Wall", "-Wextra", "-Werror", "-ansi", "-pedantic", "-Wl,--wrap=printf""#;
    work.write("table.toml", format!("[c]\nflags = [{flags}]"));
    let program = |body: &str| format!("#include <stdio.h>\nint main(void) {{ {body} }}\n");
    work.write("compile_error/unused.c", program("int unused; return 0;"))
        .write("run_time_error/fails.c", program("return 1;"))
        .write("accepted/right.c", program("puts(\"3\"); return 0;"));
    work.judge(&format!(
        "run accepted compile_error run_time_error {JUDGED}"
    ))
    .exits(0);
}

#[test]
fn paths_add_to_the_systems_own() {
    let work = Workspace::with_sum("");
    let library = work.path("course/lib").display().to_string();
    work.write(
        "table.toml",
        format!("[c]\nflags = [\"-I{library}\"]\npaths = [\"{library}\"]"),
    )
    .write("course/lib/three.h", "#define THREE \"3\"\n")
    .write(
        "hw/sol.c",
        "#include <stdio.h>\n#include <three.h>\nint main(void) { puts(THREE); }",
    );
    assert_verdict(&work.result(&format!("hw/sol.c {JUDGED}")), "AC", "");
}
