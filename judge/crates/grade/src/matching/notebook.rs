//! Takes the program out of a Jupyter notebook.

use judge_base::text::decode;
use serde::Deserialize;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    language_info: Option<LanguageInfo>,
}

#[derive(Deserialize)]
struct LanguageInfo {
    file_extension: Option<String>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Lines,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Lines {
    Joined(String),
    Apart(Vec<String>),
}

pub(super) struct Code {
    /// The code cells in order, with a blank line between them.
    pub text: String,
    /// With its dot. It is Python's unless the notebook names another.
    pub extension: String,
}

pub(super) fn code(bytes: &[u8]) -> serde_json::Result<Code> {
    let notebook: Notebook = serde_json::from_str(&decode(bytes, None).0)?;
    let mut text = String::new();
    for cell in notebook
        .cells
        .into_iter()
        .filter(|cell| cell.cell_type == "code")
    {
        let source = match cell.source {
            Lines::Joined(source) => source,
            Lines::Apart(lines) => lines.concat(),
        };
        for line in source.lines().filter(|line| !is_command(line)).chain([""]) {
            text.extend([line, "\n"]);
        }
    }
    let named = notebook
        .metadata
        .language_info
        .and_then(|info| info.file_extension);
    let is_plain = |name: &str| name.chars().all(char::is_alphanumeric);
    let named = named.filter(|extension| extension.strip_prefix('.').is_some_and(is_plain));
    Ok(Code {
        text,
        extension: named.unwrap_or(".py".into()),
    })
}

/// `%matplotlib inline`, `%%time` and `!pip install` are for Jupyter, and are no part of the program.
fn is_command(line: &str) -> bool {
    let name = line.trim_start_matches(['%', '!']);
    name.len() < line.len() && name.starts_with(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn only_the_code_comes_out(lines in prop::collection::vec("[a-z \"합][ -~]{0,9}\n", 0..5)) {
            let notebook = json!({"cells": [
                {"cell_type": "markdown", "source": lines},
                {"cell_type": "code", "source": format!("%%time\n{}", lines.concat())},
                {"cell_type": "code", "source": lines},
            ]});
            let found = code(notebook.to_string().as_bytes()).unwrap();
            prop_assert_eq!(found.text, (lines.concat() + "\n").repeat(2));
        }
    }
}
