//! Error messages, with the places that they point at.

use super::Session;
use crate::support::RIGHT_C;

#[test]
fn in_a_problem() {
    let session = Session::new("errors");
    let specs = [
        "title = \"Sum\n",
        "format = 2\n",
        "[limits]\ntmie = \"1s\"\n",
        "[limits]\nmemory = 256\n",
        "reference = \"refrence.c\"\n",
        "input = '''\nn: int(1, 9)\narray(m, int(1, 9))\n'''\n",
        "[[group]]\nname = \"large\"\ndepends = [\"small\"]\n",
    ];
    session.work.write("sum/reference.c", RIGHT_C);
    let transcripts = specs.map(|spec| {
        session.work.write("sum/problem.toml", spec);
        session.judge("show sum")
    });
    session.assert_snapshot("problem", &transcripts);
}

#[test]
fn in_an_assignment() {
    let session = Session::new("errors");
    let assignments = [
        "dedline = 2026-03-02\n",
        "late_penalty = 0.1\n",
        "[[problem]]\nid = 2207\n",
        "roster = \"roster.csv\"\n[[problem]]\nid = 2206\n",
    ];
    session
        .work
        .write("class/s01.c", RIGHT_C)
        .write("roster.csv", "id,name\ns01,s01\ns01,s02\n");
    let transcripts = assignments.map(|assignment| {
        session.work.write("hw.toml", assignment);
        session.judge("grade class --assignment hw.toml --dry-run")
    });
    session.assert_snapshot("assignment", &transcripts);
}

#[test]
fn in_a_call() {
    let session = Session::new("errors");
    session
        .work
        .write("sol.c", RIGHT_C)
        .write("languages.toml", "[c]\nflag = [\"-O0\"]\n");
    let lines = [
        "runn sol.c",
        "run sol.c",
        "run absent.c -p 2206",
        "run sol.c -p 2207",
        "run sol.c -p 2206 --time-limit 2",
        "run sol.c -p 2206 --lang cobol",
        "run sol.c -p 2206 --languages languages.toml",
        "stress sol.c --against sol.c --input 'n: int(1, 9'",
        "list --format junit",
    ];
    session.assert_snapshot("call", &lines.map(|line| session.judge(line)));
}
