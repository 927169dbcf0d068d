//! Changes the text of an input without knowing its format. Most results are illegal, which is for
//! a validator to say.

use judge_input::Random;

/// The words of each line.
type Lines = Vec<Vec<String>>;
/// A word's line, and its place in that.
type Spot = (usize, usize);

/// The most that a count is raised to, unless it is doubled.
const SMALL_COUNT: usize = 12;

/// The text after `steps` random edits. `None` if it has no words.
pub(super) fn edited(text: &str, steps: u64, random: &mut Random) -> Option<String> {
    let words = |line: &str| line.split_ascii_whitespace().map(String::from).collect();
    let mut lines: Lines = text.lines().map(words).collect();
    for _ in 0..steps {
        let spot = any_word(&lines, random)?;
        match random.below(10) {
            0..=3 => lines[spot.0][spot.1] = other_word(&lines, spot, random),
            4 => fill(&mut lines, spot, random),
            5 => reorder(&mut lines, spot, random),
            _ => resize(&mut lines, random),
        }
    }
    Some(lines.iter().map(|line| line.join(" ") + "\n").collect())
}

/// Each line is as likely as any other, so that a header is not lost among the data.
fn any_word(lines: &[Vec<String>], random: &mut Random) -> Option<Spot> {
    let filled: Vec<_> = (0..lines.len())
        .filter(|&at| !lines[at].is_empty())
        .collect();
    let line = (!filled.is_empty()).then(|| random.pick(&filled))?;
    Some((line, random.below(lines[line].len())))
}

fn other_word(lines: &Lines, (line, place): Spot, random: &mut Random) -> String {
    let word = &lines[line][place];
    let other = any_word(lines, random).map_or(word, |(line, place)| &lines[line][place]);
    if let Ok(number) = word.parse::<i64>()
        && !(may_be_a_row(lines, line) && random.one_in(2))
    {
        // The two commonest bounds are the last powers of ten that fit in 32 and in 64 bits.
        let zeros = [random.scaled(18) as u32, random.below(9) as u32, 9, 18];
        let round = 10_i64.pow(random.pick(&zeros));
        let nearby = random.between(0, number.saturating_abs().saturating_mul(2).max(9));
        let options = [
            0,
            1,
            number.saturating_add(1),
            number.saturating_sub(1),
            number.saturating_neg(),
            number.saturating_mul(2),
            number.saturating_mul(10),
            number / 2,
            round,
            round - 1,
            -round,
            nearby,
            nearby,
            other.parse().unwrap_or(2),
        ];
        return random.pick(&options).to_string();
    }
    let (mut letters, others) = (Vec::from_iter(word.chars()), Vec::from_iter(other.chars()));
    let at = random.below(letters.len());
    match random.below(6) {
        0 => return other.clone(),
        1 => letters.insert(at, random.pick(&others)),
        2 if letters.len() > 1 => drop(letters.remove(at)),
        3 => letters[at..].fill(random.pick(&others)),
        _ => letters[at] = random.pick(&others),
    }
    letters.into_iter().collect()
}

/// Whether a line that looks like a number may as well be a string of bits, or a row of a grid.
fn may_be_a_row(lines: &Lines, line: usize) -> bool {
    let [word] = &lines[line][..] else {
        return false;
    };
    let is_alike =
        |other: &&Vec<String>| matches!(&other[..], [other] if other.len() == word.len());
    let is_bits = word.bytes().all(|digit| matches!(digit, b'0' | b'1'));
    word.len() > 2 && (is_bits || lines.iter().filter(is_alike).count() > 1)
}

/// Gives one value to the rest of a line, or of a column.
fn fill(lines: &mut Lines, (line, place): Spot, random: &mut Random) {
    let (word, width) = (other_word(lines, (line, place), random), lines[line].len());
    if random.one_in(2) {
        return lines[line][random.pick(&[0, place])..].fill(word);
    }
    for alike in lines[line..].iter_mut().filter(|it| it.len() == width) {
        alike[place].clone_from(&word);
    }
}

fn reorder(lines: &mut Lines, (line, place): Spot, random: &mut Random) {
    let (other_line, other_place) = (random.below(lines.len()), random.below(lines[line].len()));
    match random.below(5) {
        0 => lines.swap(line, other_line),
        1 => lines[line] = lines[other_line].clone(),
        2 => lines[line].swap(place, other_place),
        3 => lines[line].reverse(),
        _ => lines[line].sort_by_key(|word| word.parse::<i64>().ok()),
    }
}

/// Takes an early number for a count, and changes it together with all that it seems to count.
fn resize(lines: &mut Lines, random: &mut Random) {
    let early = 1 + random.scaled(lines.len() as u64 - 1) as usize;
    let Some((line, place)) = any_word(&lines[..early.min(lines.len())], random) else {
        return;
    };
    let Ok(old @ 1..) = lines[line][place].parse::<u32>().map(|old| old as usize) else {
        return;
    };
    let small = random.below(SMALL_COUNT + 1);
    let new = random.pick(&[old - 1, old + 1, old / 2, old * 2, 1, 2, small, small]);
    lines[line][place] = new.to_string();
    if lines[line].len() - place - 1 == old {
        resize_part(&mut lines[line], place + 1, old, new, random);
    }
    let has_rows = !random.one_in(4);
    for later in lines[line + 1..].iter_mut().filter(|_| has_rows) {
        if later.len() == old {
            resize_part(later, 0, old, new, random);
        } else if let [word] = &mut later[..]
            && word.chars().count() == old
            && new > 0
        {
            let mut letters = Vec::from_iter(word.chars());
            resize_part(&mut letters, 0, old, new, random);
            *word = letters.into_iter().collect();
        }
    }
    // A tree has one line fewer than its count.
    let after = lines.len() - line - 1;
    let fewer = usize::from(old > 1 && new > 0 && (after + 1 == old || random.one_in(8)));
    if let Some(spare) = after.checked_sub(old - fewer)
        && !random.one_in(4)
    {
        let start = line + 1 + random.pick(&[0, spare]);
        resize_part(lines, start, old - fewer, new - fewer, random);
    }
    // Indices into what was counted must shrink with it.
    if (1..old).contains(&new) && random.one_in(2) {
        for word in lines[line + 1..].iter_mut().flatten() {
            if word
                .parse::<usize>()
                .is_ok_and(|index| (new + 1..=old).contains(&index))
            {
                *word = (1 + random.below(new)).to_string();
            }
        }
    }
}

/// Makes the `old` items from `start` on into `new`, by dropping a stretch or repeating some.
fn resize_part<T: Clone>(
    items: &mut Vec<T>,
    start: usize,
    old: usize,
    new: usize,
    random: &mut Random,
) {
    if new < old {
        let from = start + random.below(new + 1);
        items.drain(from..from + old - new);
    } else {
        let more: Vec<_> = (old..new)
            .map(|_| items[start + random.below(old)].clone())
            .collect();
        items.splice(start + old..start + old, more);
    }
}

#[cfg(test)]
mod tests {
    use judge_input::Description;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_change_together_with_what_they_count() {
        for (format, text) in [
            ("n: int(1, 9); array(n, int(0, 9))", "3\n4 5 6\n"),
            ("n: int(1, 9); string(n, \"ab\")", "3\naba\n"),
            (
                "n: int(1, 9); repeat n { int(0, 9) int(0, 9) }",
                "3\n1 2\n3 4\n5 6\n",
            ),
            (
                "n: int(1, 9) m: int(1, 9); grid(n, m, \".#\")",
                "3 2\n.#\n##\n..\n",
            ),
        ] {
            let (description, mut random) = (Description::parse(format).unwrap(), Random::new(1));
            let legal = (0..500)
                .filter_map(|_| edited(text, 1, &mut random))
                .filter(|edited| description.read(edited.as_bytes()).is_ok());
            let counts: Vec<_> = legal.map(|edited| edited.as_bytes()[0]).collect();
            assert!(counts.contains(&b'1') && counts.contains(&b'6'), "{format}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn any_text_can_be_edited(text in "([0-4é \n-]|9223372036854775807){0,20}", seed: u64) {
            let edited = edited(&text, 4, &mut Random::new(seed));
            prop_assert!(edited.is_none_or(|edited| edited.ends_with('\n')));
        }
    }
}
