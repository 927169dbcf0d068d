//! A generated class with every oddity gets its known marks, from each layout.

use std::collections::HashMap;
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

use super::{list, patched, sheet, zip};
use crate::support::{Workspace, has_language};

const STUDENTS: usize = 200;
/// The id, the answer for `a` and `b`, the answers for `7 2` and `5 0`, and the weight.
const PROBLEMS: [(&str, &str, [i32; 2], f64); 5] = [
    ("sum", "a + b", [9, 5], 10.0),
    ("gap", "a - b", [5, 5], 15.0),
    ("product", "a * b", [14, 0], 20.0),
    ("1004", "a + 2 * b", [11, 5], 25.0),
    ("mixed_up", "a * b + a", [21, 5], 30.0),
];
const LATE_SHARE: f64 = 0.8;

type Files = Vec<(String, Vec<u8>)>;

struct Student {
    number: usize,
    files: Files,
    /// For each problem, its status and the share of its points.
    known: [(&'static str, f64); 5],
    is_late: bool,
}

fn c(expression: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", {expression}); }}\n"
    )
}

fn python(expression: &str) -> String {
    format!("a, b = map(int, input().split())\nprint({expression})\n")
}

const JAVA_SUM: &str = "public class Sum { public static void main(String[] x) {
    var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }\n";

impl Student {
    fn new(number: usize) -> Self {
        let mut student = Self {
            number,
            files: Vec::new(),
            known: [("judged", 1.0); 5],
            is_late: number.is_multiple_of(7),
        };
        for (index, (id, answer, ..)) in PROBLEMS.iter().enumerate() {
            let (name, text, share) = match (number / 3 + number * index) % 5 {
                0 => (format!("{id}.c"), c(answer), 1.0),
                1 => (
                    format!("hw_{}_final.py", id.to_uppercase()),
                    python(answer),
                    1.0,
                ),
                2 => (
                    format!("{id}-1.py"),
                    python(&format!("{answer} if b else -1")),
                    0.5,
                ),
                3 => (format!("{id} (2).py"), python("a // 0"), 0.0),
                _ => (format!("{id}.py"), "print(\n".into(), 0.0),
            };
            student.files.push((name, text.into()));
            student.known[index].1 = share;
        }
        student.add_oddity();
        student
    }

    fn add_oddity(&mut self) {
        let file = |name: &str, text: &str| (name.to_owned(), text.as_bytes().to_vec());
        let under = |folder: &str, files: &Files| -> Files {
            files
                .iter()
                .map(|(name, bytes)| (format!("{folder}{name}"), bytes.clone()))
                .collect()
        };
        let archive = |files: Files| vec![("work.zip".to_owned(), zip(files))];
        let (sum, known) = match self.number % 17 {
            0 => {
                let mut files = under("hw/", &self.files);
                files.extend(under("__MACOSX/hw/._", &self.files));
                files.extend([file("hw/.DS_Store", "\0"), file("hw/Thumbs.db", "\0")]);
                return self.files = archive(files);
            }
            1 => return self.files = archive(archive(self.files.clone())),
            2 => {
                let bytes = zip(under("LEGACY\\", &self.files));
                let korean = encoding_rs::EUC_KR.encode("과제물").0;
                return self.files = vec![("work.zip".into(), patched(bytes, b"LEGACY", &korean))];
            }
            3 => {
                return (self.files, self.known) = (
                    vec![file("work.zip", "PK\x03\x04 cut short")],
                    [("unreadable", 0.0); 5],
                );
            }
            4 => return (self.files, self.known) = (Vec::new(), [("missing", 0.0); 5]),
            5 => (vec![file("sum.pdf", "%PDF-1.4")], ("unreadable", 0.0)),
            6 => (
                vec![
                    file("sum.py", &python("a + b")),
                    file("sum-1.py", &python("a")),
                ],
                ("ambiguous", 0.0),
            ),
            7 => (Vec::new(), ("missing", 0.0)),
            8 => (vec![file("Sum-1.java", JAVA_SUM)], ("judged", 1.0)),
            9 => {
                let main = format!("#include \"add.h\"\n{}", c("add(a, b)"));
                let project = [
                    file("src/main.cpp", &main),
                    file("src/add.h", "int add(int, int);\n"),
                    file("src/add.cpp", "int add(int a, int b) { return a + b; }\n"),
                ];
                (vec![("sum.zip".into(), zip(project))], ("judged", 1.0))
            }
            10 => {
                let main = format!("from helper import add\n{}", python("add(a, b)"));
                (
                    vec![
                        file("sum.py", &main),
                        file("helper-1.py", "def add(a, b): return a + b\n"),
                    ],
                    ("judged", 1.0),
                )
            }
            11 => (
                vec![file(&"덧셈.py".nfd().collect::<String>(), &python("a + b"))],
                ("judged", 1.0),
            ),
            12 => (
                vec![
                    file("Q1.py", &python("a + b")),
                    file("report.pdf", "%PDF-1.4"),
                ],
                ("judged", 1.0),
            ),
            _ => return,
        };
        self.files.splice(..1, sum);
        self.known[0] = known;
    }

    fn id(&self) -> String {
        format!("s_{:03}", self.number)
    }

    /// Pairs of students share a name.
    fn name(&self) -> String {
        let syllable = char::from_u32(0xac00 + self.number as u32 / 2 * 29).unwrap();
        format!("학생 {syllable}-Ré")
    }

    fn lms_id(&self) -> usize {
        5000 + self.number
    }

    fn day(&self) -> u8 {
        if self.is_late { 3 } else { 2 }
    }

    fn stored(&self, prefix: &str) -> Files {
        let path = |name: &str| format!("{prefix}{name}");
        self.files
            .iter()
            .map(|(name, bytes)| (path(name), bytes.clone()))
            .collect()
    }

    /// An earlier attempt, which must not count.
    fn draft(&self, prefix: &str) -> Option<(String, Vec<u8>)> {
        (self.number % 17 == 13).then(|| (format!("{prefix}sum.py"), python("a").into()))
    }
}

fn set_up() -> (Workspace, Vec<Student>) {
    let work = Workspace::new();
    let mut assignment = String::from(
        "format = 1\ntitle = \"HW 1\"\nroster = \"roster.csv\"\ndeadline = 2026-03-02T23:59:59+09:00\nlate_penalty = \"20%\"\n",
    );
    for (id, _, answers, weight) in PROBLEMS {
        let (title, files) = if id == "sum" {
            ("덧셈", "\"q1.*\"")
        } else {
            (id, "")
        };
        work.write(
            format!("problems/{id}/problem.toml"),
            format!("title = \"{title}\""),
        );
        for (test, (input, answer)) in ["7 2", "5 0"].iter().zip(answers).enumerate() {
            work.write(
                format!("problems/{id}/tests/{test}.in"),
                format!("{input}\n"),
            );
            work.write(
                format!("problems/{id}/tests/{test}.ans"),
                format!("{answer}\n"),
            );
        }
        writeln!(
            assignment,
            "[[problem]]\nid = \"{id}\"\nweight = {weight}\nfiles = [{files}]"
        )
        .unwrap();
    }
    let students: Vec<_> = (1..=STUDENTS).map(Student::new).collect();
    let mut roster = String::from("\u{feff}Student ID;Name;LMS ID\r\n");
    for student in &students {
        write!(
            roster,
            "{};{};{}\r\n",
            student.id(),
            student.name(),
            student.lms_id()
        )
        .unwrap();
    }
    work.write("hw.toml", assignment)
        .write("roster.csv", roster);
    (work, students)
}

/// Grades the zip of the files that `arrange` gives for each student who has any.
fn check(
    layout: &str,
    tells_lateness: bool,
    extra: Files,
    arrange: impl Fn(&Student) -> Files,
) -> Option<Workspace> {
    if !["c", "cpp", "python", "java"].into_iter().all(has_language) {
        return None;
    }
    let (work, students) = set_up();
    let present = students.iter().filter(|student| !student.files.is_empty());
    let files: Files = present.flat_map(arrange).chain(extra).collect();
    let download = if layout == "repositories" {
        files
            .iter()
            .for_each(|(name, bytes)| _ = work.write(name, bytes));
        "hw1-submissions"
    } else {
        work.write("export.zip", zip(files));
        "export.zip"
    };
    let line =
        format!("grade {download} --assignment hw.toml --out out --no-explain --format json");
    let book = work.judge(&line).exits(0).json();
    assert_eq!(book["layout"], layout);
    let rows = sheet(&work, "out/grades.csv");
    assert_eq!(rows.len(), STUDENTS + 1);
    let mut concerns = HashMap::<_, usize>::new();
    for concern in list(&book, "needs_a_look") {
        *concerns.entry(concern["student"].as_str()).or_default() += 1;
    }
    assert_eq!(
        concerns.get(&None),
        (!tells_lateness).then_some(&1),
        "{:#}",
        book["needs_a_look"][0]
    );
    for ((student, row), results) in students
        .iter()
        .zip(&rows[1..])
        .zip(list(&book, "results").chunks(5))
    {
        let marks: Vec<_> = student
            .known
            .iter()
            .zip(PROBLEMS)
            .map(|(known, problem)| known.1 * problem.3)
            .collect();
        let kept = if student.is_late && tells_lateness {
            LATE_SHARE
        } else {
            1.0
        };
        let total = (marks.iter().sum::<f64>() * kept * 100.0).round() / 100.0;
        let numbers = marks.iter().chain([&total]).map(f64::to_string);
        let expected: Vec<_> = [student.id(), student.name()]
            .into_iter()
            .chain(numbers)
            .collect();
        assert_eq!(row[..8], expected, "{}", row[8]);
        let statuses: Vec<_> = results
            .iter()
            .map(|result| result["status"].as_str().unwrap())
            .collect();
        assert_eq!(statuses, student.known.map(|known| known.0), "{row:?}");
        let needs_a_look = statuses.iter().any(|status| *status != "judged");
        assert_eq!(
            concerns.get(&Some(&*student.id())),
            needs_a_look.then_some(&1),
            "{row:?}"
        );
    }
    Some(work)
}

#[test]
fn from_canvas() {
    let work = check("canvas", true, Vec::new(), |student| {
        let name = student.name().to_lowercase().replace([' ', '-'], "");
        let late = if student.is_late { "LATE_" } else { "" };
        student.stored(&format!(
            "{name}_{late}{}_{}_",
            student.lms_id(),
            90_000 + student.number
        ))
    });
    let Some(work) = work else { return };
    let (import, ours) = (
        sheet(&work, "out/canvas.csv"),
        sheet(&work, "out/grades.csv"),
    );
    assert_eq!(
        import[0],
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            "HW 1"
        ]
    );
    assert_eq!(import[1], ["Points Possible", "", "", "", "", "100"]);
    assert_eq!(import.len(), STUDENTS + 2);
    for (number, (theirs, ours)) in (5001..).zip(import[2..].iter().zip(&ours[1..])) {
        assert_eq!([&theirs[1], &theirs[5]], [&number.to_string(), &ours[7]]);
    }
}

#[test]
fn from_moodle() {
    check("moodle", false, Vec::new(), |student| {
        let name: String = student.name().nfd().collect();
        let version = ["/", "_/", "_"][student.number % 3];
        student.stored(&format!(
            "CS1-HW 1-77/{name}_{}_assignsubmission_file{version}",
            student.lms_id()
        ))
    });
}

#[test]
fn from_blackboard() {
    let work = check("blackboard", true, Vec::new(), |student| {
        let prefix = |day: u8| format!("HW_1_{}_attempt_2026-03-0{day}-09-30-00", student.id());
        let mut files = student.stored(&format!("{}_", prefix(student.day())));
        let mut receipt = format!(
            "Name: {} ({})\nAssignment: HW_1\n\nFiles:\n",
            student.name(),
            student.id()
        );
        for ((original, _), (stored, _)) in student.files.iter().zip(&mut files) {
            *stored = stored.replace(' ', "20");
            write!(
                receipt,
                "\tOriginal filename: {original}\n\tFilename: {stored}\n\n"
            )
            .unwrap();
        }
        files.push((format!("{}.txt", prefix(student.day())), receipt.into()));
        files.extend(student.draft(&format!("{}_", prefix(1))));
        files
    });
    let Some(work) = work else { return };
    assert!(
        sheet(&work, "out/grades.csv")[13][8]
            .starts_with("2 attempts: the latest (2026-03-02 09:30) counts")
    );
}

#[test]
fn from_brightspace() {
    check(
        "brightspace",
        true,
        vec![("index.html".into(), Vec::new())],
        |student| {
            let end = ["/", " - "][student.number % 2];
            let prefix = |time: &str| {
                format!(
                    "{}-314 - {} - Mar {time}{end}",
                    student.lms_id(),
                    student.name()
                )
            };
            let mut files = student.stored(&prefix(&format!("{}, 2026 115 PM", student.day())));
            files.extend(student.draft(&prefix("2, 2026 1130 AM")));
            files
        },
    );
}

#[test]
fn from_gradescope() {
    let mut metadata = String::from("---\n");
    for student in (1..=STUDENTS)
        .map(Student::new)
        .filter(|student| !student.files.is_empty())
    {
        // The deadline is 14:59:59 in UTC.
        let hour = if student.is_late { 15 } else { 14 };
        let (number, name, id) = (student.lms_id(), student.name(), student.id());
        write!(
            metadata,
            "submission_{number}:\n  :submitters:\n  - :name: {name}\n    :sid: {id}\n    :email: {id}@example.org\n  \
             :created_at: 2026-03-02 {hour}:30:00.123456000 Z\n  :score: 0.0\n  :results:\n    output: |+\n      text\n\n...\n"
        )
        .unwrap();
    }
    let extra = vec![(
        "assignment_9_export/submission_metadata.yml".into(),
        metadata.into(),
    )];
    check("gradescope", true, extra, |student| {
        student.stored(&format!(
            "assignment_9_export/submission_{}/",
            student.lms_id()
        ))
    });
}

#[test]
fn from_cloned_repositories() {
    check("repositories", false, Vec::new(), |student| {
        let folder = format!("hw1-submissions/hw1-{}/", student.id());
        let mut files = student.stored(&folder);
        files.push((format!("{folder}.git/hooks/sum.py"), Vec::new()));
        files
    });
}

#[test]
fn from_a_folder_or_a_zip_for_each_student() {
    check("plain", false, Vec::new(), |student| {
        match student.number % 2 {
            0 => student.stored(&format!("class/week 1/{}/", student.id())),
            _ => vec![(
                format!("class/week 1/{}.zip", student.id()),
                zip(student.files.clone()),
            )],
        }
    });
}
