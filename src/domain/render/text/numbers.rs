//! Finding the numbers in a text, each with its sign and unit.

use std::ops::Range;

/// Units that may follow a blank. Any few letters straight after the digits count as one.
const UNITS: &str = "\
    mm cm dm m km µm μm nm mi ft yd mg g kg t lb lbs oz ml mL cl dl l L gal ha µg μg \
    ns µs μs ms s sec min mins h hr hrs d am pm AM PM Uhr \
    mph kph kmh kn kt kts rpm bpm fps Hz kHz MHz GHz dB dBm dBA lx lux lm \
    C F K Pa hPa kPa mbar mb bar psi mmHg inHg ppm ppb \
    mV V kV mA A mAh Ah mW W kW MW GW Wh kWh MWh VA Ω kΩ J kJ cal kcal N Nm \
    B kB KB MB GB TB PB KiB MiB GiB TiB bit bps kbps Kbps Mbps Gbps kbit Mbit Gbit px pt \
    k M bn pp pcs kr zł Kč Ft мм см м км г кг л мл ч мин сек Вт кВт руб грн \
    كم كغ ק״מ ק״ג กม กก บาท น किमी किलो";
const CURRENCIES: &str = "USD EUR GBP CNY RMB JPY CHF CAD AUD HKD TWD KRW INR BTC ETH";
/// Units in the scripts that have no blanks to end them.
const SQUARE_UNITS: &str = "公里 公斤 千米 千克 厘米 毫米 毫升 小时 小時 時間 分钟 分鐘 万元 亿元 美元 \
    年 月 日 号 號 点 點 时 時 分 秒 天 周 岁 歲 度 元 円 块 万 萬 亿 億 米 克 斤 升 个 個 件 次 人 级 級 \
    년 월 일 시 분 초 원 도 개 명";
/// A longer chain of numbers and separators is a list, which may break between its items.
const LONGEST_CHAIN: usize = 32;

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || (matches!(c, '²'..='↉' | '０'..='９') && c.is_numeric())
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\u{a0}')
}

fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '฿' | '₠'..='⃀' | '＄' | '￥' | '￡' | '￦')
}

fn is_sign(c: char) -> bool {
    "+-−–±~≈<>≤≥#№▲▼↑↓＋－".contains(c)
}

/// A letter of a script that sets its words apart.
fn is_letter(c: char) -> bool {
    c < '\u{2e80}' && c.is_alphabetic()
}

/// The bytes of each number, in order.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut from) = (Vec::new(), 0);
    while let Some(offset) = text[from..].find(is_digit) {
        let first = from + offset;
        let start = from + without_prefix(&text[from..first]).len();
        let priced = text[start..first].contains(is_currency);
        let (mut rest, mut items) = (&text[first..], Vec::new());
        let end = loop {
            let digits = rest.trim_start_matches(is_digit);
            let (after, next) = match separator(digits) {
                Some(next) => (digits, Some(next)),
                None => {
                    let after = without_unit(digits, priced);
                    (
                        after,
                        after.starts_with('/').then(|| separator(after)).flatten(),
                    )
                }
            };
            let Some(next) = next else {
                break text.len() - after.len();
            };
            let thousands = after.starts_with(',') && is_group(next);
            if after.starts_with([',', '/', '-', ' ']) && !thousands {
                items.push(text.len() - after.len() + 1);
            }
            rest = next;
        };
        if end - start <= LONGEST_CHAIN {
            items.clear();
        }
        let starts = [start].into_iter().chain(items.clone());
        found.extend(
            starts
                .zip(items.into_iter().chain([end]))
                .map(|(a, b)| a..b),
        );
        from = end;
    }
    found
}

/// Whether it starts with three digits and no more.
fn is_group(text: &str) -> bool {
    text.chars().take(4).take_while(|&c| is_digit(c)).count() == 3
}

/// The text from the next digit on, if what stands before that digit keeps a number going.
fn separator(text: &str) -> Option<&str> {
    let mut chars = text.chars();
    let (separator, rest) = (chars.next()?, chars.as_str());
    let rest = match separator {
        ' ' | '\u{a0}' if is_group(rest) => rest,
        '.' | ',' | ':' | '-' | '\'' | '⁄' | '٫' | '٬' | '：' | '．' => rest,
        'e' | 'E' => rest.strip_prefix(['+', '-', '−'])?,
        '/' => rest.strip_prefix(is_sign).unwrap_or(rest),
        _ => return None,
    };
    rest.starts_with(is_digit).then_some(rest)
}

/// The text before a number, less the number's sign and currency.
fn without_prefix(text: &str) -> &str {
    let mut text = match text.strip_suffix('.') {
        Some(before) if !before.ends_with(char::is_alphanumeric) => before,
        _ => text,
    };
    for _ in 0..3 {
        let spaced = text.strip_suffix(is_blank).unwrap_or(text);
        let stem = |text: &str| {
            text.trim_end_matches(|c: char| c.is_ascii_uppercase())
                .len()
        };
        let code = stem(spaced);
        text = match spaced.strip_suffix(is_currency) {
            // As in US$.
            Some(before) if before.len() - stem(before) <= 2 => &before[..stem(before)],
            Some(before) => before,
            None if is_among(&spaced[code..], CURRENCIES) => &spaced[..code],
            // With a blank after it, a hyphen is a dash.
            None if spaced.len() < text.len() && spaced.ends_with(['-', '–']) => break,
            None => match spaced.strip_suffix(is_sign) {
                // As in Hebrew's ב-3.
                Some(before) if spaced.ends_with('-') && before.ends_with(is_letter) => break,
                Some(before) => before,
                None => break,
            },
        };
    }
    text
}

fn is_among(word: &str, words: &str) -> bool {
    !word.is_empty() && words.split(' ').any(|known| known == word)
}

/// The text after a number's digits, less its unit. A `priced` number has its currency.
fn without_unit(text: &str, priced: bool) -> &str {
    let spaced = text.strip_prefix(is_blank).unwrap_or(text);
    let is_symbol = |c| {
        matches!(
            c,
            '%' | '‰' | '°' | '℃' | '℉' | '′' | '″' | '٪' | '％' | '㎀'..='㏟'
        ) || (is_currency(c) && !priced)
    };
    let (word, after_word) = short_word(spaced);
    let rest = if let Some(rest) = spaced.strip_prefix(is_symbol) {
        let scale = rest
            .strip_prefix(is_blank)
            .filter(|_| spaced.starts_with('°'));
        match short_word(scale.unwrap_or(rest)) {
            ("C" | "F" | "K" | "N" | "E" | "S" | "W", after) => after,
            _ => rest,
        }
    } else if spaced.starts_with(|c| c > '\u{2e80}') {
        let mut units = SQUARE_UNITS.split(' ');
        return units
            .find_map(|unit| spaced.strip_prefix(unit))
            .unwrap_or(text);
    } else if word.is_empty() {
        return text;
    } else if let Some(rest) = ["a.m.", "p.m."]
        .iter()
        .find_map(|half| spaced.strip_prefix(half))
    {
        rest
    } else if spaced.len() == text.len() || is_among(word, UNITS) || is_among(word, CURRENCIES) {
        after_word
    } else {
        return text;
    };
    // As in km/h and µg/m³.
    let rest = match rest.strip_prefix('/').map(short_word) {
        Some((per, after)) if !per.is_empty() => after,
        _ => rest,
    };
    rest.strip_prefix(['²', '³']).unwrap_or(rest)
}

/// The word of up to four letters that a text starts with, or none, and what follows it.
fn short_word(text: &str) -> (&str, &str) {
    let letters = text
        .chars()
        .take(5)
        .take_while(|&c| is_letter(c) || c == '״');
    match letters.clone().count() {
        5 => ("", text),
        _ => text.split_at(letters.map(char::len_utf8).sum()),
    }
}

/// Whether the cells of a table's column are all figures, to be set flush right.
pub fn are_figures<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let is_figure = |cell: &str| {
        let digits = cell
            .trim()
            .trim_start_matches(['+', '-', '−', '$', '¥', '€', '£']);
        let unit = digits.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
        unit.len() < digits.len() && unit.chars().count() <= 3 && !unit.contains([':', '-', '/'])
    };
    // A dash stands for a figure that is missing.
    let mut cells = cells
        .filter(|cell| cell.contains(char::is_alphanumeric))
        .peekable();
    cells.peek().is_some() && cells.all(is_figure)
}
