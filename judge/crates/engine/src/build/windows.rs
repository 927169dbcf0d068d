//! Lets C and C++ that were written in Visual Studio or Dev-C++ build here.
//!
//! Only a build that has failed gets the stand-ins, so they cannot change a standard program.

use std::fs;
use std::sync::LazyLock;

use judge_base::Result;
use judge_problem::language::Source;
use regex_lite::Regex;

use super::workspace::Workspace;
use crate::cache::cache_error;

const STAND_INS: &str = include_str!("windows.h");
const FOLDER: &str = ".windows";
/// The headers that exist in name only, as the stand-ins come before every source.
const EMPTY_HEADERS: [&str; 11] = [
    "conio.h",
    "Conio.h",
    "windows.h",
    "Windows.h",
    "tchar.h",
    "process.h",
    "stdafx.h",
    "StdAfx.h",
    "pch.h",
    "targetver.h",
    "SDKDDKVer.h",
];

/// Writes the source and the stand-ins into an empty workspace. Gives the flags that bring them in.
pub(super) fn adapt(source: &Source, workspace: &Workspace) -> Result<Vec<String>> {
    let mut adapted = source.clone();
    for file in &mut adapted.files {
        file.text = with_int_main(&file.text);
    }
    workspace.fill(&adapted)?;
    let folder = workspace.path().join(FOLDER);
    fs::create_dir(&folder).map_err(cache_error)?;
    let headers = EMPTY_HEADERS.map(|name| (name, "")).into_iter();
    for (name, text) in headers.chain([("stand-ins.h", STAND_INS)]) {
        fs::write(folder.join(name), text).map_err(cache_error)?;
    }
    let stand_ins = format!("{FOLDER}/stand-ins.h");
    Ok(["-idirafter", FOLDER, "-include", &stand_ins]
        .map(String::from)
        .into())
}

/// Makes `void main` a function that a proper `main` calls. Every line keeps its number.
fn with_int_main(text: &str) -> String {
    static VOID_MAIN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^[ \t]*void[ \t]+main[ \t]*\(([^()\n]*)\)").expect("a valid pattern")
    });
    let replace = |found: &regex_lite::Captures| {
        let parameters = &found[1];
        let arguments = if parameters.contains(',') {
            "count, words"
        } else {
            ""
        };
        format!(
            "void void_main({parameters}); int main(int count, char **words) \
             {{ void_main({arguments}); return 0; }} void void_main({parameters})"
        )
    };
    VOID_MAIN.replace(text, replace).into_owned()
}
