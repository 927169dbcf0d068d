//! Limits beyond what the corpus shows: their wording, the compiler's own, and fairness under load.

use crate::run::c_program;
use crate::support::{JUDGE, RIGHT_C, Ran, Workspace, assert_verdict, linux_levels};

#[test]
fn limits_hold_and_are_named_at_every_level() {
    let work =
        Workspace::with_sum("[limits]\ntime = \"500ms\"\nmemory = \"32MiB\"\noutput = \"1MiB\"");
    let programs = [
        ("sleep(20);", "TLE", "idle"),
        (
            "for (volatile long i = 0; i < 2e10; i++);",
            "TLE",
            "time limit of 500 ms",
        ),
        (
            "for (int i = 0; i < 256; i++) { volatile char *p = malloc(1 << 20); for (int j = 0; j < 1 << 20; j += 4096) p[j] = 1; } sleep(20);",
            "MLE",
            "32 MiB",
        ),
        ("for (int i = 0; i < 1e8; i++) puts(\"3\");", "OLE", "1 MiB"),
    ];
    for level in linux_levels().chain(["none"]) {
        for (body, verdict, words) in programs {
            let result = work
                .write("sol.c", c_program(body))
                .result(&format!("sol.c -p sum --rerun --sandbox {level}"));
            assert_verdict(&result, verdict, words);
        }
    }
}

#[test]
fn the_judges_own_memory_does_not_count_against_a_small_limit() {
    let work = Workspace::with_sum("[limits]\nmemory = \"2MiB\"");
    let hog = "volatile char *p = malloc(3 << 20); for (int i = 0; i < 3 << 20; i += 4096) p[i] = 1; sleep(1);";
    for level in linux_levels().chain(["none"]) {
        for (body, verdict) in [("", "AC"), (hog, "MLE")] {
            work.write("sol.c", c_program(&format!("{body} puts(\"3\");")));
            let result = work.result(&format!("sol.c -p sum --rerun --sandbox {level}"));
            assert_verdict(&result, verdict, "");
        }
    }
}

/// Beside many short processes, the kernel's count was seen to run a fifth ahead.
#[test]
fn the_kernels_cpu_limit_lies_well_behind_ours() {
    let work = Workspace::with_sum("[limits]\ntime = \"10s\"");
    let body = "struct rlimit cpu; getrlimit(RLIMIT_CPU, &cpu); puts(cpu.rlim_cur > 20 && cpu.rlim_cur < 60 ? \"3\" : \"0\");";
    work.write(
        "sol.c",
        format!("#include <sys/resource.h>\n{}", c_program(body)),
    );
    assert_verdict(&work.result("sol.c -p sum -j 1"), "AC", "");
}

#[test]
fn memory_cannot_be_parked_out_of_sight() {
    let work = Workspace::with_sum("[limits]\ntime = \"10s\"");
    let head =
        "#include <fcntl.h>\n#include <string.h>\n#include <sys/mman.h>\nchar block[8 << 20];\n";
    let programs = [
        ("for (int i = 0; i < 40; i++) { int f = open(\"f\", O_RDWR | O_CREAT, 0600); unlink(\"f\"); write(f, block, sizeof block); }", "OLE"),
        ("char *p = mmap(0, 1 << 30, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
          for (int i = 0; i < 100; i++, p += sizeof block) { memset(p, 1, sizeof block); madvise(p, sizeof block, MADV_DONTNEED); }", "MLE"),
        ("int p[2], n = 0; while (n < 1000 && pipe(p) == 0) n++; if (n < 128) abort();", "RE"),
    ];
    for level in linux_levels() {
        for (body, verdict) in programs {
            work.write(
                "sol.c",
                format!(
                    "{head}{}",
                    c_program(&format!("{body} usleep(200000); puts(\"3\");"))
                ),
            );
            assert_verdict(
                &work.result(&format!(
                    "sol.c -p sum --rerun --no-explain --sandbox {level}"
                )),
                verdict,
                "",
            );
        }
    }
}

#[test]
fn static_arrays_of_any_size_get_the_right_verdict() {
    let work = Workspace::with_sum("");
    let with_array = |size: &str| {
        format!(
            "volatile char big[{size}];\n{}",
            c_program("big[a] = 3; printf(\"%d\", big[1]);")
        )
    };
    assert_verdict(
        &work.submit("untouched.c", with_array("3000000000")),
        "AC",
        "",
    );
    assert_verdict(
        &work.submit("absurd.c", with_array("1L << 45")),
        "MLE",
        "static arrays",
    );
}

#[test]
fn compile_bombs_name_the_limit_and_leave_others_alone() {
    let work = Workspace::with_sum("");
    let doubling: String = (1..=40)
        .map(|n| format!("#define M{n} M{0} M{0}\n", n - 1))
        .collect();
    work.write(
        "class/1_macros.slow",
        format!("#define M0 1+\n{doubling}int x = M40 1;"),
    );
    work.write(
        "class/2_array.c",
        "char big[400000000] = {1}; int main(int n, char **v) { return big[n]; }",
    );
    work.write("class/3_errors.c", "int a = ;\n".repeat(10_000));
    work.write("class/4_right.c", RIGHT_C);
    // The usual limit would take 40 s to reach, with its second try.
    work.write(
        "config/judge/languages.toml",
        "[slow]\nlike = \"c\"\nextensions = [\"slow\"]\ncompile_time = \"2s\"",
    );
    let results = work
        .judge("run class -p sum --format json")
        .exits(1)
        .results();
    assert_verdict(&results[0], "CE", "limit of");
    assert_verdict(&results[1], "CE", "file size limit");
    assert_verdict(&results[2], "CE", "");
    assert!(results[2]["compiler_output"].as_str().unwrap().len() < 50_000);
    assert_verdict(&results[3], "AC", "");
}

#[test]
fn a_killed_compiler_is_je_only_where_neither_the_source_nor_a_limit_did_it() {
    const REPORT: &str = "gcc: fatal error: Killed signal terminated program cc1";
    let work = Workspace::with_sum("");
    let quoting = |directive| work.submit("a.c", format!("#{directive} {REPORT}\n{RIGHT_C}"));
    assert_verdict(&quoting("warning"), "AC", "");
    assert_verdict(&quoting("error"), "CE", "");
    let reporting = |end| {
        let script = format!("import sys; print('{REPORT}', file=sys.stderr, flush=True); {end}");
        let script = format!("if 'bomb' in open('{{entry}}').read(): exec({script:?})");
        let row = format!(r#"python.compile = ["{{tool}}", "-c", {script:?}]"#);
        work.write("config/judge/languages.toml", row)
            .submit("a.py", "bomb = 1")
    };
    assert_verdict(&reporting("exit(1)"), "JE", "killed from outside");
    let too_large = "open('large', 'w').truncate(1 << 30)";
    let too_large =
        format!("import signal; signal.signal(signal.SIGXFSZ, signal.SIG_DFL); {too_large}");
    assert_verdict(&reporting(&too_large), "CE", "limit of");
}

#[test]
fn waiting_for_a_busy_machine_is_not_the_programs_time() {
    let work = Workspace::with_sum("[limits]\ntime = \"150ms\"");
    let jobs = 16 * std::thread::available_parallelism().unwrap().get().min(4);
    for number in 2..=jobs {
        work.write(format!("sum/tests/{number}.in"), format!("{number} 0\n"))
            .write(format!("sum/tests/{number}.ans"), format!("{number}\n"));
    }
    let spin = "while (clock() < CLOCKS_PER_SEC / 10); printf(\"%d\", a + b);";
    work.write("sol.c", format!("#include <time.h>\n{}", c_program(spin)));
    work.judge(&format!("run sol.c -p sum --rerun -j {jobs}"))
        .exits(0);
}

/// Without the sandbox a program can count its runs in a file.
#[test]
fn a_result_just_over_the_time_limit_is_measured_again() {
    let work = Workspace::with_sum("[limits]\ntime = \"400ms\"");
    let slow_at_first = r#"FILE *runs = fopen("RUNS", "a"); int is_first = ftell(runs) == 0; fputc('x', runs); fclose(runs);
        while (is_first && clock() < CLOCKS_PER_SEC * 0.45); puts("3");"#;
    let source = c_program(&slow_at_first.replace("RUNS", work.path("runs").to_str().unwrap()));
    work.write("sol.c", format!("#include <time.h>\n{source}"));
    work.judge("run sol.c -p sum --sandbox none -j 2").exits(0);
    assert_eq!(work.read("runs"), "xx");
}

#[test]
fn a_low_hard_stack_limit_is_used_and_reported() {
    let work = Workspace::with_sum("");
    work.write("sol.c", RIGHT_C);
    let line = format!("-c 'ulimit -s 16384 && exec {JUDGE} run sol.c -p sum'");
    Ran::of(&mut work.command_of("sh".as_ref(), &line))
        .exits(0)
        .says("a stack of only 16 MiB");
}

#[test]
fn calls_that_the_supervisor_answers_are_the_programs_time() {
    let work = Workspace::with_sum("[limits]\ntime = \"100ms\"");
    let body = r#"alarm(30); fclose(fopen("f", "w")); for (;;) chmod("f", 0600);"#;
    work.write(
        "sol.c",
        format!("#include <sys/stat.h>\n{}", c_program(body)),
    );
    for level in linux_levels() {
        let result = work.result(&format!(
            "sol.c -p sum -j 1 --rerun --no-explain --sandbox {level}"
        ));
        assert_verdict(&result, "TLE", "time limit");
    }
}
