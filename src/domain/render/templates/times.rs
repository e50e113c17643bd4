//! Finding the time at the start of a line such as "09:00 – 10:00 Talk".

use crate::domain::render::text::find_numbers;

/// How surely some digits are a time of day.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Reading {
    /// `9`, which is a time only in a span: 9-10am, or 9:30-10.
    Number,
    /// `2.10`, `9.99` or `1h30`, which may be a version, a price or a duration.
    Doubtful,
    Time,
}

const HALF_DAYS_BEFORE: [&str; 11] = [
    "上午", "下午", "早上", "中午", "晚上", "傍晚", "凌晨", "午前", "午後", "오전", "오후",
];
const WORDS_AFTER: [&str; 5] = ["am", "pm", "a.m.", "p.m.", "uhr"];
const MONEY: [&str; 6] = ["euro", "dollar", "pound", "franc", "yuan", "yen"];

/// For each line, its time or span of time and the words after it. A doubtful time counts only
/// in a list that has a sure one without a colon.
pub fn split_times<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Option<(&'a str, &'a str)>> {
    let found: Vec<_> = lines.map(split_time).collect();
    let mut sure = found.iter().flatten().filter(|it| it.0 == Reading::Time);
    let least = match sure.any(|(_, time, _)| !time.contains([':', '：'])) {
        true => Reading::Doubtful,
        false => Reading::Time,
    };
    let accepted = |(reading, time, words)| (reading >= least).then_some((time, words));
    found.iter().map(|it| it.and_then(accepted)).collect()
}

fn split_time(line: &str) -> Option<(Reading, &str, &str)> {
    let line = line.trim();
    let before = |rest: &str| &line[..line.len() - rest.len()];
    let (start, after) = clock(line)?;
    let (reading, rest) = match joiner(after).and_then(clock) {
        Some((Reading::Number, rest)) if before(rest).contains(' ') => (start, after),
        Some((end, rest)) => (if end > start { end } else { start }, rest),
        None => (start, after),
    };
    let words = rest.strip_prefix([':', ',', '：', '，']).unwrap_or(rest);
    let is_apart = words.starts_with(|c: char| c.is_whitespace() || c >= '\u{3000}')
        || rest.starts_with(['：', '，']);
    let words = words.trim_start();
    let words = strip_any(words, &["- ", "– ", "— ", "| "]).unwrap_or(words);
    is_apart.then_some((reading, before(rest), words))
}

/// Reads a number or a time of day, and gives what follows.
fn clock(text: &str) -> Option<(Reading, &str)> {
    let half_day = strip_any(text, &HALF_DAYS_BEFORE).map(str::trim_start);
    let text = half_day.unwrap_or(text);
    let (hour, rest) = digits(text)?;
    let (minutes, rest) = after_hour(rest).map_or((None, rest), |(at, rest)| (Some(at), rest));
    let written = &text[..text.len() - rest.len()];
    if let Some(rest) = WORDS_AFTER.iter().find_map(|word| strip_word(rest, word)) {
        return Some((Reading::Time, rest));
    }
    let is_hour_alone = written.ends_with(['h', 'H', '点', '點', '时', '時', '시']);
    let reading = match minutes {
        None => Reading::Number,
        Some(_) if written.contains([':', '：']) => Reading::Time,
        Some(minutes) if hour > 24 || minutes > 59 => return None,
        Some(_) if written.contains('.') && has_unit(text, rest) => return None,
        Some(_) if half_day.is_some() || text.starts_with('0') && hour > 0 => Reading::Time,
        // `7時のニュース` is one phrase.
        Some(_) if rest.starts_with('の') => return None,
        // `8h` may be a duration, and `8点建议` is eight suggestions.
        Some(_) if is_hour_alone && hour == 24 => return None,
        Some(_) if is_hour_alone && (written.is_ascii() || !rest.starts_with(' ')) => {
            Reading::Doubtful
        }
        Some(_) if !written.is_ascii() => Reading::Time,
        Some(minutes) if hour >= 6 && minutes % 5 == 0 => Reading::Time,
        Some(_) => Reading::Doubtful,
    };
    Some((reading, rest))
}

/// The minutes in `:30`, `:30:00`, `.30`, `h30`, `h`, `点30分` or `時半`, and what follows.
fn after_hour(text: &str) -> Option<(u32, &str)> {
    let mut chars = text.chars();
    let (sign, rest) = (chars.next()?, chars.as_str());
    let two_digits = digits(rest).filter(|(_, after)| rest.len() - after.len() == 2);
    match sign {
        ':' | '：' => {
            let (minutes, rest) = digits(rest)?;
            let seconds = rest.strip_prefix([':', '：']).and_then(digits);
            Some((minutes, seconds.map_or(rest, |(_, rest)| rest)))
        }
        '.' => two_digits,
        'h' | 'H' => two_digits.or(Some((0, rest))),
        // `2時間` is a duration, and the minutes of `9点十分` are not read.
        _ if rest.starts_with(|c| "間间零一二三四五十".contains(c)) => None,
        '点' | '點' | '时' | '時' | '시' => Some(match digits(rest.trim_start()) {
            Some((minutes, after)) if let Some(after) = after.strip_prefix(['分', '분']) => {
                (minutes, after)
            }
            _ => two_digits.unwrap_or((0, rest.trim_start_matches(['半', '钟', '鐘']))),
        }),
        _ => None,
    }
}

/// Whether the number that starts `text` has a unit or a currency in `rest`.
fn has_unit(text: &str, rest: &str) -> bool {
    let digits = text.len() - rest.len();
    let is_money = |name: &&str| {
        strip_word(rest, name)
            .or(strip_word(rest, &format!("{name}s")))
            .is_some()
    };
    let goes_on = find_numbers(text)
        .first()
        .is_some_and(|number| number.end > digits);
    goes_on && joiner(rest).is_none() || MONEY.iter().any(is_money)
}

/// The number that a text starts with, and what follows.
fn digits(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// What follows a dash, or a word that stands for one.
fn joiner(text: &str) -> Option<&str> {
    let joiners = ["-", "–", "—", "~", "～", "〜", "to ", "至", "到"];
    strip_any(text.trim_start(), &joiners).map(str::trim_start)
}

fn strip_any<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix))
}

/// What follows `word`, if that is the next whole word in either case.
fn strip_word<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = text.trim_start().split_at_checked(word.len())?;
    let is_whole = !rest.starts_with(|c: char| c.is_ascii_alphanumeric());
    (head.eq_ignore_ascii_case(word) && is_whole).then_some(rest)
}
