//! The names under which Moodle's and Canvas's bulk uploads take back a student's feedback.

const LONGEST_NAME: usize = 50;

/// Moodle splits this at its underscores. `id` is a participant's or, for teams, a group's.
pub(crate) fn moodle_name(name: &str, id: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let name: String = words.join(" ").chars().take(LONGEST_NAME).collect();
    let name = if name.is_empty() {
        "Participant"
    } else {
        &name
    };
    format!("{name}_{id}_assignsubmission_file_feedback.html")
}

/// Canvas wants the ids of the user and of one file that they handed in, before any other number.
pub(crate) fn canvas_name(user: &str, attachment: &str) -> String {
    let start = if user.starts_with("anon_") {
        ""
    } else {
        "student_"
    };
    format!("{start}{user}_{attachment}_feedback.html")
}
