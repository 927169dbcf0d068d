//! The spread of the class's totals.

use crate::Gradebook;

const BINS: usize = 10;

/// Students whose total is not known are left out.
pub(crate) struct Spread {
    pub bins: Vec<Bin>,
    pub mean: Option<f64>,
    pub median: Option<f64>,
}

/// From `from` percent up to, but short of, the next bin. The last one takes full marks too.
pub(crate) struct Bin {
    pub from: usize,
    pub students: usize,
    /// In percent of the tallest.
    pub height: f64,
}

impl Spread {
    pub(crate) fn new(book: &Gradebook) -> Self {
        let totals = book.students.iter().filter_map(|student| student.total);
        Self::of(totals.collect(), book.max_total())
    }

    fn of(mut totals: Vec<f64>, most: f64) -> Self {
        totals.sort_by(f64::total_cmp);
        let mut counts = [0; BINS];
        for total in &totals {
            // Rounded, so that 0.3 of 1 does not fall just short of its bin.
            let bin = judge_base::units::rounded(total / most * BINS as f64, 6) as usize;
            counts[bin.min(BINS - 1)] += 1;
        }
        let tallest = counts.into_iter().max().unwrap_or(0);
        let bins = counts.into_iter().enumerate().map(|(index, students)| Bin {
            from: index * 100 / BINS,
            students,
            height: super::percent(students, tallest),
        });
        let middle =
            &totals[totals.len().saturating_sub(1) / 2..totals.len().min(totals.len() / 2 + 1)];
        Self {
            bins: bins.collect(),
            mean: mean(&totals),
            median: mean(middle),
        }
    }
}

pub(crate) fn mean(marks: &[f64]) -> Option<f64> {
    (!marks.is_empty()).then(|| marks.iter().sum::<f64>() / marks.len() as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_total_on_a_boundary_goes_to_the_higher_bin() {
        let spread = Spread::of(vec![0.7, 0.21, 0.0, 0.07], 0.7);
        let counts: Vec<_> = spread.bins.iter().map(|bin| bin.students).collect();
        assert_eq!(counts, [1, 1, 0, 1, 0, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn the_median_is_the_middle_or_the_mean_of_two() {
        assert_eq!(Spread::of(vec![9.0, 1.0, 2.0], 10.0).median, Some(2.0));
        assert_eq!(Spread::of(vec![9.0, 1.0, 2.0, 4.0], 10.0).median, Some(3.0));
        assert_eq!(Spread::of(Vec::new(), 10.0).median, None);
    }
}
