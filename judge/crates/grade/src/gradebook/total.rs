//! A student's total, from their results and their rows alone.

use judge_base::units::rounded;
use judge_engine::Status;

use super::by_hand::{ADJUST, HandMark, ManualItem, Mark, TOTAL};
use super::{GradedResult, Student};

const DECIMALS: i32 = 2;
/// Enough to drop only the error of floating point.
const EXACT_DECIMALS: i32 = 9;
/// Of the parts of a total: more than the total has, and few enough to come back from JSON as they
/// went in.
const PART_DECIMALS: i32 = 12;

/// Scales the result's score to `weight`.
pub(crate) fn set_automatic_mark(result: &mut GradedResult, weight: f64) {
    let (score, most) = (result.judged.score, result.judged.max_score);
    let share = score.map(|score| if most > 0.0 { score / most } else { 0.0 });
    let exact = share.map(|share| rounded(share * weight, PART_DECIMALS));
    result.automatic_mark = exact.map(|mark| rounded(mark, DECIMALS));
    result.unrounded_mark = exact.filter(|_| exact != result.automatic_mark);
}

/// Fills in the final marks and the total. That is made of the marks before they are rounded, so
/// that full marks add up to the maximum.
pub(crate) fn add_up(student: &mut Student, results: &mut [GradedResult], manual: &[ManualItem]) {
    let percents = results.iter().filter_map(|result| result.late_percent);
    // What is not one program's is as late as the latest program.
    let latest = percents.fold(0.0, f64::max);
    let mut parts = Vec::new();
    for result in &mut *results {
        let by_hand = student.mark_by_hand(&result.judged.problem);
        result.mark = (by_hand.map(|mark| rounded(mark, DECIMALS))).or(result.automatic_mark);
        let percent = match result.judged.status {
            Status::Judged => result.late_percent.unwrap_or(0.0),
            _ => latest,
        };
        parts.push((by_hand.or(result.unrounded_mark).or(result.mark), percent));
    }
    student.manual.clear();
    for item in manual {
        let mark = student.mark_by_hand(&item.id);
        (student.manual).extend(mark.map(|mark| (item.id.clone(), mark)));
        parts.push((mark, latest));
    }
    // A problem may be called `adjust` or `total`, and then the rows of that name are its own.
    let rows_of = |item: &'static str| {
        let is_problem = results.iter().any(|result| result.judged.problem == item);
        let rows = student.by_hand.iter();
        rows.filter(move |row| row.item == item && !is_problem)
    };
    let adjust: f64 = rows_of(ADJUST).filter_map(HandMark::points).sum();
    let total_by_hand = rows_of(TOTAL).find_map(HandMark::points);
    let is_excused = student.excused_in_lms
        || (student.by_hand.iter()).any(|row| row.mark == Some(Mark::Excused));
    let taken = (parts.iter()).filter_map(|(mark, percent)| Some((*mark)? * percent / 100.0));
    let penalty = match total_by_hand {
        None if !is_excused => taken.sum(),
        _ => 0.0,
    };
    let sum: Option<f64> = parts.iter().map(|(mark, _)| *mark).sum();
    let total = total_by_hand.or(sum.map(|sum| (sum - penalty + adjust).max(0.0)));
    let exact = total.filter(|_| !is_excused);
    let exact = exact.map(|total| rounded(total, EXACT_DECIMALS));
    student.adjust = rounded(adjust, 6);
    student.excused = is_excused;
    student.late_penalty = rounded(penalty, DECIMALS);
    student.total = exact.map(|total| rounded(total, DECIMALS));
    student.unrounded_total = exact.filter(|_| exact != student.total);
}
