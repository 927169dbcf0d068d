//! A student's page. Its results come through [`Feedback`], so it can be handed out.

use askama::Template;
use judge_base::text::printable;

use super::highlight::{Token, highlight};
use crate::Gradebook;
use crate::feedback::{Feedback, exhibits, out_of, shown_mark};
use crate::gradebook::{GradedResult, Student};

#[derive(Template)]
#[template(path = "student.html")]
pub(crate) struct StudentPage<'a> {
    title: &'a str,
    student: &'a Student,
    max_total: f64,
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    feedback: Feedback<'a>,
    listings: Vec<Listing<'a>>,
}

struct Listing<'a> {
    name: &'a str,
    lines: Vec<Vec<Token<'a>>>,
    faulty_line: Option<usize>,
}

impl<'a> StudentPage<'a> {
    pub(crate) fn new(
        book: &'a Gradebook,
        student: &'a Student,
        results: &'a [GradedResult],
    ) -> Self {
        let results = book.problems.iter().zip(results);
        Self {
            title: &book.title,
            student,
            max_total: book.max_total(),
            sections: results
                .map(|(problem, result)| Section::new(Feedback::new(problem, result)))
                .collect(),
        }
    }
}

impl<'a> Section<'a> {
    fn new(feedback: Feedback<'a>) -> Self {
        let listings = feedback.sources.iter().map(|file| Listing {
            name: &file.name,
            lines: highlight(&file.text, feedback.language),
            faulty_line: feedback
                .fault
                .filter(|fault| fault.file == file.name)
                .map(|fault| fault.number),
        });
        Self {
            listings: listings.collect(),
            feedback,
        }
    }
}
