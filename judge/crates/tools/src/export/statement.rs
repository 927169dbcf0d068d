//! Turns a statement in Markdown into the LaTeX that the format asks for.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

/// Signs that statements often have, and that LaTeX does not read as text.
const SIGNS: [(char, &str); 20] = [
    ('≤', r"\le"),
    ('≥', r"\ge"),
    ('≠', r"\ne"),
    ('×', r"\times"),
    ('−', "-"),
    ('→', r"\to"),
    ('←', r"\gets"),
    ('≈', r"\approx"),
    ('≡', r"\equiv"),
    ('∞', r"\infty"),
    ('∈', r"\in"),
    ('∑', r"\sum"),
    ('⊕', r"\oplus"),
    ('⌊', r"\lfloor"),
    ('⌋', r"\rfloor"),
    ('⌈', r"\lceil"),
    ('⌉', r"\rceil"),
    ('<', "<"),
    ('>', ">"),
    ('|', "|"),
];

/// The digits from 0 to 9, raised and lowered. The statement's font lacks most of them, and would
/// print 10⁵ as 10.
const SCRIPTS: [(char, &str); 2] = [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹"), ('_', "₀₁₂₃₄₅₆₇₈₉")];

pub(super) fn latex(title: &str, markdown: &str) -> String {
    let mut latex = format!("\\problemname{{{}}}\n\n", escaped(title));
    let options = Options::ENABLE_MATH | Options::ENABLE_TABLES;
    let mut events = Parser::new_ext(markdown, options).peekable();
    // The statement's own title would repeat the name.
    if let Some(Event::Start(Tag::Heading { level, .. })) = events.peek()
        && *level == HeadingLevel::H1
    {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let mut is_verbatim = false;
    while let Some(event) = events.next() {
        match &event {
            Event::Start(Tag::CodeBlock(_)) => is_verbatim = true,
            Event::End(TagEnd::CodeBlock) => is_verbatim = false,
            _ => {}
        }
        latex += &match event {
            Event::Text(text) if is_verbatim => text.replace(r"\end{verbatim}", r"\end {verbatim}"),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => escaped(&text),
            Event::Start(Tag::Table(columns)) => {
                format!("\\begin{{tabular}}{{{}}}\n{{}}", "l".repeat(columns.len()))
            }
            Event::End(TagEnd::TableCell)
                if events.peek() == Some(&Event::Start(Tag::TableCell)) =>
            {
                " & ".into()
            }
            Event::Code(text) => format!("\\texttt{{{}}}", escaped(&text)),
            Event::InlineMath(formula) => format!("${formula}$"),
            Event::DisplayMath(formula) => format!("\\[{formula}\\]"),
            other => markup(&other).into(),
        };
    }
    latex
}

fn markup(event: &Event) -> &'static str {
    match event {
        Event::Start(Tag::Heading { .. }) => "\\section*{",
        Event::Start(Tag::Strong) => "\\textbf{",
        Event::Start(Tag::Emphasis) => "\\emph{",
        Event::Start(Tag::CodeBlock(_)) => "\\begin{verbatim}\n",
        Event::Start(Tag::List(None)) => "\\begin{itemize}\n",
        Event::Start(Tag::List(Some(_))) => "\\begin{enumerate}\n",
        Event::Start(Tag::Item) => "\\item{} ",
        Event::End(TagEnd::Heading(_)) => "}\n\n",
        Event::End(TagEnd::Strong | TagEnd::Emphasis) => "}",
        Event::End(TagEnd::CodeBlock) => "\\end{verbatim}\n\n",
        Event::End(TagEnd::List(false)) => "\\end{itemize}\n\n",
        Event::End(TagEnd::List(true)) => "\\end{enumerate}\n\n",
        // The braces keep a row that begins with `[` from being read as an option.
        Event::End(TagEnd::TableHead) => " \\\\ \\hline\n{}",
        Event::End(TagEnd::TableRow) => " \\\\\n{}",
        Event::End(TagEnd::Table) => "\\end{tabular}\n\n",
        Event::End(TagEnd::Paragraph) => "\n\n",
        Event::End(TagEnd::Item) | Event::SoftBreak => "\n",
        Event::HardBreak => "\\newline\n",
        _ => "",
    }
}

fn escaped(text: &str) -> String {
    let escape = |letter: char| match SIGNS.iter().find(|(sign, _)| *sign == letter) {
        Some((_, formula)) => format!("${formula}$"),
        None => match letter {
            '\\' => r"\textbackslash{}".into(),
            '^' | '~' => format!("\\{letter}{{}}"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
            '⁻' => "$^-$".into(),
            _ => script(letter).unwrap_or_else(|| letter.into()),
        },
    };
    text.chars().map(escape).collect()
}

fn script(letter: char) -> Option<String> {
    SCRIPTS.iter().find_map(|(sign, digits)| {
        let digit = digits.chars().position(|own| own == letter)?;
        Some(format!("${sign}{digit}$"))
    })
}

#[cfg(test)]
mod tests {
    use super::latex;

    #[test]
    fn markup_is_translated_and_text_stays_text() {
        let markdown =
            "# Old\n\n## In\n\n**1** ≤ $n^2$, 5% of `a_b`\n\n- \\input{x}\n\n```\n#_\n```\n";
        let expected = r"\problemname{A \& B}

\section*{In}

\textbf{1} $\le$ $n^2$, 5\% of \texttt{a\_b}

\begin{itemize}
\item{} \textbackslash{}input\{x\}
\end{itemize}

\begin{verbatim}
#_
\end{verbatim}

";
        assert_eq!(latex("A & B", markdown), expected);
    }

    #[test]
    fn exponents_and_tables_are_kept() {
        let expected = r"\problemname{10$^1$$^8$}

\begin{tabular}{ll}
{}n & a$_1$ \\ \hline
{}[1] & $\infty$ \\
{}\end{tabular}

";
        assert_eq!(latex("10¹⁸", "n | a₁\n-|-\n[1] | ∞\n"), expected);
    }
}
