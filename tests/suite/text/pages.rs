//! Markdown that turns into pages.

use ppclock::domain::render::{
    frame::Size,
    layout::Drawing,
    templates::markdown::{escape, page},
};

use super::{PAGE, PANELS, renderer, sight::Screen};

fn pages(text: &str, size: Size) -> Vec<Drawing> {
    let draw = |index| page(text, index, "content", size, &renderer()).unwrap();
    (0..draw(0).1).map(|index| draw(index).0).collect()
}

#[test]
fn long_text_turns_into_numbered_pages_that_go_round() {
    let text = "Some words of a long note. ".repeat(80);
    let all = pages(&text, PAGE);
    assert!((3..7).contains(&all.len()), "{}", all.len());
    let number = format!("2/{}", all.len());
    let (_, x, y) = Screen::new(&all[1].picture.mono).find(&number).unwrap();
    assert!(x > 350 && y > 270);
    let again = page(&text, all.len() + 1, "content", PAGE, &renderer()).unwrap();
    assert_eq!(again, (all[1].clone(), all.len()));
    assert_eq!(pages("Back at 3", PAGE)[0].text, ["Back at 3"]);
}

#[test]
fn a_table_repeats_its_header_and_no_page_ends_with_a_heading() {
    let rows: String = (0..40).map(|n| format!("|host{n}|{n}|\n")).collect();
    for drawing in pages(&format!("|Host|Load|\n|-|-|\n{rows}"), PAGE) {
        assert_eq!(drawing.text[..2], ["Host", "Load"]);
    }
    for lines in 1..14 {
        let text = format!(
            "{}\n## Heading\n{}",
            "line\n".repeat(lines),
            "more\n".repeat(20)
        );
        for drawing in pages(&text, PAGE) {
            assert_ne!(
                drawing.text[drawing.text.len() - 2],
                "Heading",
                "after {lines}"
            );
        }
    }
}

/// Blocks of every kind, and the number of words in them: w0x, w1x and so on.
fn document(random: &mut fastrand::Rng) -> (String, usize) {
    const BLOCKS: [&str; 11] = [
        "# @ @",
        "### @",
        "@ **@** *@* `@` ==@== @ @ 中文 @ @ @ @ @",
        "- @\n- @ @\n  1. @\n  2. @\n- [x] @",
        "* @\n* @\n* @\n* @\n* @\n* @\n* @",
        "> @ @\n> > - @",
        "```\n@\n  @ @ @ @ @ @\n```",
        "---",
        "|a|b|\n|-|-|\n|@|@ @ @ @|\n|@|@|",
        "|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n|@|@|@|@|@|@|",
        "שלום @ مرحبا @ วันนี้ @",
    ];
    let blocks: Vec<_> = (0..random.usize(1..9))
        .map(|_| BLOCKS[random.usize(..BLOCKS.len())])
        .collect();
    let text = blocks.join("\n\n");
    let mut parts: Vec<_> = text.split('@').map(String::from).collect();
    let count = parts.len() - 1;
    for (index, part) in parts[..count].iter_mut().enumerate() {
        *part += &format!("w{index}x");
    }
    (parts.concat(), count)
}

#[test]
fn every_word_is_on_exactly_one_page_of_any_panel_or_area() {
    let mut random = fastrand::Rng::with_seed(11);
    let areas = [
        Size::new(300, 400),
        Size::new(200, 150),
        Size::new(148, 64),
        Size::new(400, 30),
    ];
    for size in PANELS.into_iter().chain(areas).cycle().take(180) {
        let (text, count) = document(&mut random);
        let all = pages(&text, size);
        assert!(
            all.iter().all(|drawing| drawing.findings.is_empty()),
            "{text} on {size}"
        );
        let shown: String = all
            .iter()
            .flat_map(|drawing| &drawing.text)
            .map(String::as_str)
            .collect();
        for word in (0..count).map(|index| format!("w{index}x")) {
            assert_eq!(
                shown.matches(&word).count(),
                1,
                "{word} of {text} on {size}"
            );
        }
    }
}

#[test]
fn text_is_drawn_up_to_64_kib_however_it_is_escaped_and_refused_past_that() {
    let draw = |text: &str| page(text, 0, "content", PAGE, &renderer());
    assert!(draw(&escape(&"* ".repeat(32 * 1024))).unwrap().1 > 10);
    let message = draw(&"a".repeat(64 * 1024 + 1)).unwrap_err().to_string();
    assert_eq!(
        message,
        "content: holds 65537 bytes of text; the limit is 64 KiB"
    );
}

#[test]
fn the_last_of_thousands_of_pages_has_the_end_of_the_text() {
    let (text, size) = ("# x\n".repeat(2000) + "End", Size::new(100, 40));
    let draw = |index| page(&text, index, "content", size, &renderer()).unwrap();
    let (last, _) = draw(draw(0).1 - 1);
    assert_eq!(
        (last.text.last().unwrap().as_str(), last.findings.len()),
        ("End", 0)
    );
}
