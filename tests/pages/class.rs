//! The pages in a real browser.

use super::browser::Browser;
use super::{RIGHT, course, grade, on_large};
use crate::support::{Workspace, has_language};

const MARKUP: &str = "</pre></script><img src=x onerror=alert(1)><b class=injected>";
const NAMES: &str = "#marks tbody th a";

/// Marks: s1 10, s2 4, s3 4, s4 0, s5 0, s6 none (a JE), s10 10.
fn graded_class() -> Workspace {
    let workspace = course();
    let prints_markup = format!("print('{MARKUP}')\nraise ValueError('{MARKUP}')\n");
    let broken_compiler = "[c]\ntools = ['no-such-compiler']\n";
    let roster = format!("id,name\ns1,s1\ns2,Éa\ns3,s3\ns4,{MARKUP}\ns5,s5\ns6,s6\ns10,s10\n");
    let assignment = format!(
        "title = '{MARKUP}'\nroster = 'roster.csv'\n{}",
        workspace.read("hw.toml")
    );
    workspace
        .write("hw.toml", assignment)
        .write("roster.csv", roster)
        .write("config/judge/languages.toml", broken_compiler)
        .write("class/s1/sum.py", RIGHT)
        .write("class/s2/sum.py", on_large("a = 0"))
        .write("class/s3/sum.py", on_large("a -= a"))
        .write("class/s4/<i class=injected>.py", prints_markup)
        .write("class/s6/sum.c", "int main(void) {}\n")
        .write("class/s10/sum.py", RIGHT);
    grade(&workspace, 3);
    workspace
}

/// One test, as starting the browser costs more than all the rest.
#[test]
fn the_pages_work_in_chromium() {
    let Some(mut browser) = has_language("python").then(Browser::start).flatten() else {
        return;
    };
    let workspace = graded_class();
    browser.open(&workspace.path("graded/index.html"));
    summaries_count_the_class(&mut browser);
    columns_sort(&mut browser);
    filters_combine(&mut browser);
    assert_eq!(browser.texts("h1"), [MARKUP]);
    is_inert_and_fits_a_phone(&mut browser);

    browser.click("#marks a[href*='s4.html#']");
    browser.wait_for("feedback/s4.html#p1");
    assert_eq!(
        browser.texts("mark"),
        [format!("raise ValueError('{MARKUP}')")]
    );
    assert_eq!(browser.texts("mark .keyword"), ["raise"]);
    assert_eq!(browser.texts(".texts pre")[..2], ["1 2", MARKUP]);
    assert_eq!(browser.texts(".listing summary"), ["<i class=injected>.py"]);
    is_inert_and_fits_a_phone(&mut browser);
    assert!(browser.complaints.is_empty(), "{:#?}", browser.complaints);
}

fn summaries_count_the_class(browser: &mut Browser) {
    assert_eq!(browser.texts("#spread .heading b"), ["4.67", "4"]);
    let bins = ["2", "", "", "", "2", "", "", "", "", "2"];
    assert_eq!(browser.texts(".histogram i"), bins);
    assert_eq!(
        browser.texts(".hardest li")[0],
        "large/tricky-b failed by 3 of 5"
    );
    browser.click("#shared summary");
    assert_eq!(browser.texts("#shared a"), ["Éa", "s3"]);
    assert_eq!(browser.texts("#identical a"), ["s1", "s10"]);
    assert_eq!(browser.texts("#concerns a"), ["s5", "s6"]);
}

fn columns_sort(browser: &mut Browser) {
    browser.click("#marks thead th:nth-child(3)");
    assert_eq!(
        browser.texts("td.total"),
        ["10", "10", "4", "4", "0", "0", "–"]
    );
    browser.click("#marks thead th:nth-child(3)");
    assert_eq!(
        browser.texts("td.total"),
        ["0", "0", "4", "4", "10", "10", "–"]
    );
    assert_eq!(browser.texts("[aria-sort=ascending]"), ["Total"]);
    browser.click("#marks thead th:nth-child(2)");
    assert_eq!(
        browser.texts(NAMES),
        ["s1", "s10", "Éa", "s3", MARKUP, "s5", "s6"]
    );
    browser.click("#marks thead th:nth-child(1)");
    assert_eq!(
        browser.texts(NAMES),
        [MARKUP, "Éa", "s1", "s3", "s5", "s6", "s10"]
    );
}

fn filters_combine(browser: &mut Browser) {
    for (search, option, names) in [
        ("S1", "Everyone", &["s1", "s10"][..]),
        (" ", "Wrong answer", &["Éa", "s3"]),
        ("ea", "Wrong answer", &["Éa"]),
        ("ea", "Accepted", &[]),
        (" ", "Needs a look", &["s5", "s6"]),
        (" ", "Identical source", &["s1", "s10"]),
        ("<img", "Everyone", &[MARKUP]),
    ] {
        browser.fill("#search", search);
        browser.choose("#filter", option);
        assert_eq!(browser.texts(NAMES), names, "{search:?} and {option}");
        assert_eq!(browser.texts("#shown"), [format!("{} of 7", names.len())]);
    }
}

fn is_inert_and_fits_a_phone(browser: &mut Browser) {
    assert_eq!(
        browser.evaluate("document.querySelectorAll('.injected, [src], link').length"),
        0
    );
    browser.resize(360);
    let overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
    assert_eq!(browser.evaluate(overflow), 0);
    browser.resize(1280);
}
