//! The two output streams, and the live progress line between them.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::sync::OnceLock;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use judge_base::text::printable;
use judge_base::{Diagnostic, Error};
use judge_engine::{Event, Listener};

use super::ci::{Annotation, Escape, defuse};
use super::style::{BAD, CAUTION, NOTE, paint};

const REDRAW: Duration = Duration::from_millis(100);

pub struct Console {
    /// `None` where stderr is no terminal.
    progress: Option<ProgressBar>,
    /// A report that did not arrive must not pass for a success.
    write_error: OnceLock<String>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            progress: io::stderr().is_terminal().then(ProgressBar::hidden),
            write_error: OnceLock::new(),
        }
    }

    /// Shows the progress line, with a count and the time left when there is a `total`.
    pub fn begin(&self, verb: &str, total: Option<usize>) {
        let Some(bar) = &self.progress else { return };
        let template = match total {
            Some(2..) => {
                "{prefix:>10.cyan.bold} [{elapsed_precise}] {bar:20} {pos}/{len}, {eta} left: {wide_msg}"
            }
            _ => "{prefix:>10.cyan.bold} [{elapsed_precise}] {wide_msg}",
        };
        self.end();
        bar.reset();
        bar.set_length(total.unwrap_or(0) as u64);
        bar.set_style(
            ProgressStyle::with_template(template).unwrap_or(ProgressStyle::default_bar()),
        );
        bar.set_prefix(verb.to_owned());
        bar.set_draw_target(ProgressDrawTarget::stderr_with_hz(10));
        bar.enable_steady_tick(REDRAW);
    }

    pub fn advance(&self) {
        self.progress.iter().for_each(|bar| bar.inc(1));
    }

    pub fn end(&self) {
        if let Some(bar) = &self.progress {
            bar.disable_steady_tick();
            bar.finish_and_clear();
            bar.set_draw_target(ProgressDrawTarget::hidden());
            bar.set_message("");
        }
    }

    /// A result, in which the caller has made users' text printable.
    pub fn print(&self, lines: impl Display) {
        let lines = lines.to_string();
        let lines = defuse(&lines, Escape::Text);
        self.around_progress(|| self.check(writeln!(anstream::stdout().lock(), "{lines}")));
    }

    /// Bytes that are data for another program, such as an answer. Never a submission's.
    pub fn copy(&self, mut bytes: impl Read) {
        let mut stdout = io::stdout().lock();
        self.check(io::copy(&mut bytes, &mut stdout).and_then(|_| stdout.flush()));
    }

    /// A JSON report that may be too large for memory.
    pub fn copy_json(&self, json: impl Read) {
        let mut stdout = BufWriter::new(io::stdout().lock());
        let mut lines = BufReader::new(json).lines();
        let copied =
            lines.try_for_each(|line| writeln!(stdout, "{}", defuse(&line?, Escape::Json)));
        self.check(copied.and_then(|()| stdout.flush()));
    }

    pub fn status(&self, lines: impl Display) {
        self.write_to_stderr(&defuse(&lines.to_string(), Escape::Text));
    }

    /// The only workflow commands that we print. On stderr they leave a report on stdout whole.
    pub fn annotate(&self, annotation: &Annotation) {
        self.write_to_stderr(&annotation.to_string());
    }

    fn write_to_stderr(&self, lines: &str) {
        // With stderr gone there is nowhere left to complain.
        self.around_progress(|| drop(writeln!(anstream::stderr().lock(), "{lines}")));
    }

    pub fn note(&self, text: &str) {
        self.status(format_args!("{}: {}", paint(NOTE, "note"), printable(text)));
    }

    pub fn warn(&self, text: &str) {
        self.status(format_args!(
            "{}: {}",
            paint(CAUTION, "warning"),
            printable(text)
        ));
    }

    pub fn error(&self, error: &Error) {
        self.end();
        match error.diagnostic() {
            Some(diagnostic) => self.status(render(diagnostic)),
            None => self.status(format_args!("{}: {error}", paint(BAD, "error"))),
        }
    }

    pub fn write_error(&self) -> Option<&str> {
        self.write_error.get().map(String::as_str)
    }

    /// A reader that has seen enough, such as `head`, is no error.
    fn check(&self, written: io::Result<()>) {
        if let Err(error) = written
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            let _ = self.write_error.set(error.to_string());
        }
    }

    fn around_progress(&self, write: impl FnOnce()) {
        match &self.progress {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }
}

impl Listener for Console {
    fn on_event(&self, event: Event) {
        match (event, &self.progress) {
            (Event::Note(text), _) => self.note(text),
            (Event::Warning(text), _) => self.warn(text),
            (Event::Activity(what), Some(bar)) => {
                let what = printable(&what.to_string()).replace('\n', " ");
                bar.set_message(defuse(&what, Escape::Text).into_owned())
            }
            (Event::Activity(_), None) => {}
        }
    }
}

fn render(diagnostic: &Diagnostic) -> String {
    let message = printable(&diagnostic.message);
    let help = diagnostic.help.as_deref().map(printable);
    let Some(place) = &diagnostic.place else {
        let help = help.map(|help| format!("\n {}: {help}", paint(NOTE, "help")));
        return format!(
            "{}: {message}{}",
            paint(BAD, "error"),
            help.unwrap_or_default()
        );
    };
    let snippet = Snippet::source(&place.text)
        .path(printable(&place.file))
        .annotation(AnnotationKind::Primary.span(place.span.clone()));
    let mut group = Group::with_title(Level::ERROR.primary_title(&message)).element(snippet);
    if let Some(help) = &help {
        group = group.element(Level::HELP.message(help));
    }
    Renderer::styled().render(&[group])
}
