//! Reads the `#include` lines that a C++ source begins with.

/// Those of C that contest code uses. C++'s own have neither a dot nor a slash in their names.
const STANDARD: [&str; 9] = [
    "assert.h", "ctype.h", "limits.h", "math.h", "memory.h", "stdint.h", "stdio.h", "stdlib.h",
    "string.h",
];
/// Visual Studio asks for it, and it means nothing elsewhere.
const INERT_DEFINITION: &str = "#define _CRT_SECURE_NO_WARNINGS";

/// The standard and the `listed` headers that are included before anything else but comments.
/// Their order cannot matter.
pub(super) fn leading_includes<'a>(source: &'a str, listed: &[String]) -> Vec<&'a str> {
    let is_known = |name: &str| {
        !name.contains(['.', '/'])
            || STANDARD.contains(&name)
            || listed.iter().any(|known| known == name)
    };
    let mut names = Vec::new();
    let mut rest = source;
    while let Some((name, after)) = first_include(rest).filter(|(name, _)| is_known(name)) {
        names.push(name);
        rest = after;
    }
    names
}

/// The header's name, and the text after it.
fn first_include(source: &str) -> Option<(&str, &str)> {
    let mut rest = source.trim_start();
    while !rest.starts_with('#') || rest.starts_with(INERT_DEFINITION) {
        rest = match (rest.strip_prefix("//"), rest.strip_prefix(INERT_DEFINITION)) {
            (Some(comment), _) => {
                let (line, after) = comment.split_once('\n')?;
                // A backslash carries the comment on to the next line.
                Some(after).filter(|_| !line.trim_end().ends_with('\\'))?
            }
            (_, Some(value)) => value.trim_start_matches([' ', '1']).strip_prefix('\n')?,
            _ => rest.strip_prefix("/*")?.split_once("*/")?.1,
        }
        .trim_start();
    }
    let rest = rest[1..].trim_start_matches(' ').strip_prefix("include")?;
    let (name, after) = rest
        .trim_start_matches(' ')
        .strip_prefix('<')?
        .split_once('>')?;
    // The compiler drops whatever else stands on the line.
    let rest_of_line = after.lines().next().unwrap_or_default().trim();
    (rest_of_line.is_empty() || rest_of_line.starts_with("//")).then_some((name, after))
}

#[cfg(test)]
mod tests {
    use super::leading_includes;

    #[test]
    fn comments_and_standard_headers_do_not_end_the_list() {
        let source = "#define _CRT_SECURE_NO_WARNINGS\n/* a */\n// b\n# include<x/y.h> // c\n\
                      #include <stdio.h>\n#include <vector>\nint a;\n#include <map>\n";
        let found = leading_includes(source, &["x/y.h".into()]);
        assert_eq!(found, ["x/y.h", "stdio.h", "vector"]);
    }

    #[test]
    fn whatever_could_change_a_header_ends_the_list() {
        for before in [
            "#define int long\n",
            "#define _CRT_SECURE_NO_WARNINGS \\\n",
            "#pragma GCC target(\"avx2\")\n",
            "#include <ncurses.h>\n",
            "#include \"own.h\"\n",
            "#if 0\n",
            "#include <set> ",
            "int a;\n",
            "// a \\\n",
        ] {
            let source = format!("#include <map>\n{before}#include <vector>\n");
            assert_eq!(leading_includes(&source, &[]), ["map"], "{before}");
        }
    }
}
