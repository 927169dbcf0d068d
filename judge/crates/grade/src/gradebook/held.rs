//! Reads the grade that an LMS already holds for a student.

/// A grade in the LMS.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Held<'a> {
    Nothing,
    Points(f64),
    Excused,
    /// The assignment is not for this student.
    NotAssigned,
    /// A letter, or a number that could mean two things.
    Other(&'a str),
}

impl<'a> Held<'a> {
    /// Reads a cell of the LMS's sheet, in any locale.
    pub(crate) fn of(cell: &'a str) -> Self {
        match &*cell.trim().to_uppercase() {
            "" | "-" => Self::Nothing,
            "EX" => Self::Excused,
            "N/A" => Self::NotAssigned,
            text => points(text).map_or(Self::Other(cell), Self::Points),
        }
    }

    /// `None` where there is no grade to lose.
    pub(crate) fn shown(self) -> Option<String> {
        match self {
            Self::Points(points) => Some(points.to_string()),
            Self::Other(text) => Some(format!("`{text}`")),
            Self::Nothing | Self::Excused | Self::NotAssigned => None,
        }
    }
}

/// The last mark is the decimal one, unless it is the only one and could part thousands.
fn points(text: &str) -> Option<f64> {
    let text: String = text.split_whitespace().collect();
    let (whole, decimals) = text.rsplit_once(['.', ',']).unwrap_or((&text, "0"));
    if decimals.len() == 3 && !whole.contains(['.', ',']) {
        return None;
    }
    let number = format!("{}.{decimals}", whole.replace(['.', ','], ""));
    number.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grade_is_read_in_any_locale() {
        for cell in [
            "1234.5",
            "1,234.50",
            "1.234,50",
            "1\u{a0}234,50",
            " 1234,5 ",
        ] {
            assert_eq!(Held::of(cell), Held::Points(1234.5), "{cell}");
        }
        for cell in ["1,234", "B+", "inf", "NaN", "1e3"] {
            assert_eq!(Held::of(cell), Held::Other(cell));
        }
        assert_eq!(Held::of("ex"), Held::Excused);
    }
}
