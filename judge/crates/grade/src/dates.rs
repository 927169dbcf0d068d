//! Reads a date and time as an LMS prints it for people, in the language of the teacher's account.

use jiff::civil::DateTime;

/// Each month in English, German, Dutch, the Scandinavian languages, French, Spanish, Portuguese,
/// Italian, Turkish, Russian, Arabic, Welsh and Hindi. An abbreviation is the start of one of these.
const MONTHS: [&str; 12] = [
    "january januar jänner januari janvier enero janeiro gennaio ocak января يناير ionawr जनवरी",
    "february februar februari février febrero fevereiro febbraio şubat февраля فبراير chwefror फरवरी",
    "march märz mrz maart mrt mars marts marzo março mart марта مارس mawrth मार्च",
    "april avril abril aprile nisan апреля أبريل ebrill अप्रैल",
    "may mai mei maj mayo maio maggio mayıs мая مايو मई",
    "june juni juin junio junho giugno haziran июня يونيو mehefin जून",
    "july juli juillet julio julho luglio temmuz июля يوليو gorffennaf जुलाई",
    "august augustus augusti août agosto ağustos августа أغسطس awst अगस्त",
    "september septembre septiembre setembro settembre eylül сентября سبتمبر medi सितंबर",
    "october oktober octobre octubre outubro ottobre ekim ek октября أكتوبر hydref अक्टूबर",
    "november novembre noviembre novembro kasım ноября نوفمبر tachwedd नवंबर",
    "december dezember desember décembre diciembre dezembro dicembre aralık декабря ديسمبر rhagfyr दिसंबर",
];
const SHORTEST_ABBREVIATION: usize = 3;

/// Words after the time, without their dots and blanks.
const MORNING_AFTER: [&str; 7] = ["am", "vorm", "fm", "öö", "ص", "午前", "पूर्वाह्न"];
const AFTERNOON_AFTER: [&str; 7] = ["pm", "nachm", "em", "ös", "م", "午後", "अपराह्न"];
const NEITHER_AFTER: [&str; 4] = ["", "h", "uhr", "uur"];
/// Korean, Japanese and Chinese may put the half of the day before the time.
const MORNING_BEFORE: [&str; 4] = ["오전", "午前", "上午", "凌晨"];
const AFTERNOON_BEFORE: [&str; 4] = ["오후", "午後", "下午", "晚上"];

/// Reads `Monday, 2 March 2026, 9:26 PM`, `2. März 2026 2126` or `2026년 3월 2일 오후 926`. A file's
/// name has no colon in its time. What could mean two things, such as `02/03/2026`, gives `None`.
pub(crate) fn date_and_time(text: &str) -> Option<DateTime> {
    let text = text.to_lowercase();
    let numbers: Vec<_> = text
        .split(|letter: char| !letter.is_ascii_digit())
        .filter(|digits| !digits.is_empty())
        .collect();
    let (before, after) = text.rsplit_once(|letter: char| letter.is_ascii_digit())?;
    let (year, month, day, time) = match (&numbers[..], &named_months(before)[..]) {
        ([day, year, time @ ..], [month]) => (year, *month, day, time),
        ([year, month, day, time @ ..], []) if year.len() == 4 => {
            (year, month.parse().ok()?, day, time)
        }
        ([first, second, year, time @ ..], []) => {
            let has_dots = text.contains(&format!("{first}.{second}."));
            if has_dots || first == second || first.parse::<u8>().ok()? > 12 {
                (year, second.parse().ok()?, first, time)
            } else if second.parse::<u8>().ok()? > 12 {
                (year, first.parse().ok()?, second, time)
            } else {
                return None;
            }
        }
        _ => return None,
    };
    let (hour, minute, second) = match *time {
        [joined] if matches!(joined.len(), 3 | 4) => {
            let (hour, minute) = joined.split_at(joined.len() - 2);
            (hour, minute, "0")
        }
        [hour, minute] => (hour, minute, "0"),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    DateTime::new(
        year.parse().ok().filter(|year| *year >= 2000)?,
        month,
        day.parse().ok()?,
        hour_of_day(hour.parse().ok()?, before, after)?,
        minute.parse().ok()?,
        second.parse().ok()?,
        0,
    )
    .ok()
}

/// Hindi joins consonants with the virama, which is no letter.
fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '\u{94d}'
}

/// The months, from 1, that words of the text could name.
fn named_months(text: &str) -> Vec<i8> {
    let words: Vec<_> = text
        .split(|letter| !is_in_word(letter))
        .filter(|word| !word.is_empty())
        .collect();
    let stands_for = |word: &str, name: &str| {
        word == name || name.starts_with(word) && word.chars().count() >= SHORTEST_ABBREVIATION
    };
    let is_named = |name: &str| words.iter().any(|word| stands_for(word, name));
    (1..)
        .zip(MONTHS)
        .filter(|(_, names)| names.split(' ').any(is_named))
        .map(|(month, _)| month)
        .collect()
}

/// An unknown word after the time could mean the afternoon, so it gives `None`.
fn hour_of_day(hour: i8, before: &str, after: &str) -> Option<i8> {
    let after: String = after.matches(is_in_word).collect();
    let says = |words_before: &[&str], words_after: &[&str]| {
        words_after.contains(&&*after) || words_before.iter().any(|word| before.contains(word))
    };
    if says(&AFTERNOON_BEFORE, &AFTERNOON_AFTER) {
        (hour < 24).then_some(hour % 12 + 12)
    } else if says(&MORNING_BEFORE, &MORNING_AFTER) {
        (hour <= 12).then_some(hour % 12)
    } else {
        NEITHER_AFTER.contains(&&*after).then_some(hour)
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::datetime;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_time_is_read_in_each_language() {
        for text in [
            "Tuesday, 6 October 2026, 9:26 PM",
            "Oct 6, 2026 926\u{202f}PM",
            "Dienstag, 6. Oktober 2026, 21:26",
            "mardi 6 octobre 2026, 21:26",
            "martes, 6 de octubre de 2026, 21:26",
            "martedì, 6 ottobre 2026, 21:26",
            "terça-feira, 6 out. 2026, 21:26",
            "6 oct. 2026 21 h 26",
            "06 Ekim 2026 2126",
            "06 أكتوبر, 2026 926 م",
            "2026年 10月 6日(火曜日) 21:26",
            "2026年10月6日 下午 0926",
            "2026年10月6日 926 午後",
            "6 अक्टूबर 2026 926 अपराह्न",
            "06 Hydref 2026 2126",
            "oct. 6 2026 21 h 26",
            "2026-10-06 21:26:00",
            "06.10.2026 21:26",
        ] {
            let expected = datetime(2026, 10, 6, 21, 26, 0, 0);
            assert_eq!(date_and_time(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn an_unclear_time_is_not_guessed() {
        for text in [
            "06/10/2026 21:26",
            "Feb 30, 2024 926 PM",
            "6 jui 2026 21:26",
            "6 October 2026 9:26 yh",
            "6 October 2026",
            "2 days 3 hours late",
            "-",
        ] {
            assert_eq!(date_and_time(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(judge_base::seeded_cases!())]

        #[test]
        fn any_moment_comes_back(
            (month, day, hour, minute) in (1..=12i8, 1..=28i8, 0..24i8, 0..60i8),
            language in any::<prop::sample::Index>(),
        ) {
            let moment = datetime(2026, month, day, hour, minute, 0, 0);
            let names: Vec<_> = MONTHS[month as usize - 1].split(' ').collect();
            let named = format!("%-d {} %Y %-H%M", language.get(&names));
            for format in ["%A, %-d %B %Y, %-I:%M %p", "%b %-d, %Y %-I%M %p", "%Y年%-m月%-d日 %H%M", &named] {
                prop_assert_eq!(date_and_time(&moment.strftime(format).to_string()), Some(moment));
            }
        }

        #[test]
        fn no_text_panics(text in "([0-9]{1,5}|[ ,:./-]|mar|pm|오후|é){0,12}") {
            date_and_time(&text);
        }
    }
}
