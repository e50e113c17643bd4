//! The grid of a month's days.

use jiff::civil::{Date, Weekday};

use super::almanac::Almanac;
use crate::domain::render::{
    layout::{
        Align, Kind, Node, Valign,
        build::{column, row, spacer, text},
    },
    palette::Ink,
    templates::page::Page,
    text::line_height,
};

pub struct Month<'a> {
    pub page: &'a Page<'a>,
    pub first: Date,
    pub today: Date,
    pub lunar: bool,
    /// Each event's day and text.
    pub events: Vec<(i8, Option<&'a str>)>,
    /// What did not fit its cell.
    pub notes: Vec<String>,
}

fn is_weekend(day: Weekday) -> bool {
    matches!(day, Weekday::Saturday | Weekday::Sunday)
}

/// The size of the words below a day's number.
fn cell_size(page: &Page) -> u32 {
    page.pick(12, 12, 16)
}

/// Whether cells can have words as well as numbers.
fn has_words(page: &Page) -> bool {
    !page.is_small() && page.size.height >= 280
}

fn fits_cell(page: &Page, name: &str) -> bool {
    let width = page.ruler.text_width(name, cell_size(page), false);
    has_words(page) && !name.contains('\n') && width + 5 <= page.width() / 7
}

impl Month<'_> {
    /// The name for a day's cell. Its other names go to the notes.
    fn name(&mut self, date: Date, almanac: Option<&Almanac>) -> Option<String> {
        let (page, day) = (self.page, date.day());
        let events = self.events.iter().filter(|event| event.0 == day);
        let mut names: Vec<String> = events.filter_map(|event| event.1).map(Into::into).collect();
        // A shelf label has four lines for notes, and the caller's own come first.
        let past = date < self.today && self.today.first_of_month() == self.first;
        let coming = self.events.iter().filter(|event| event.0 >= day).count();
        let room = if page.is_strip() { 0 } else { 4 };
        if !page.is_small() || !past && self.notes.len() + coming < room {
            names.extend(almanac.into_iter().flat_map(Almanac::occasions));
        }
        let short = names.iter().position(|name| fits_cell(page, name));
        let name = short.map(|index| names.remove(index));
        let eastern = format!("{day}日");
        let day = page.lang.say(&format!("{day}:"), &eastern, &eastern);
        let notes = names.iter().map(|name| format!("{day}\u{a0}{name}"));
        self.notes.extend(notes);
        name
    }

    /// With `worded`, every cell keeps room for words, so that the numbers line up.
    fn cell(&mut self, date: Date, size: u32, worded: bool) -> Node {
        let (page, minor) = (self.page, cell_size(self.page));
        let almanac = self.lunar.then(|| Almanac::new(date, page.lang));
        let name = self.name(date, almanac.as_ref());
        let is_named = name.is_some();
        let below = name.or_else(|| almanac.map(|almanac| almanac.day()));
        let below = text(&below.unwrap_or_default(), minor).name(".events");
        let below = below.height(line_height(minor)).only_if(worded);
        let number = text(&date.day().to_string(), size).bold(!page.is_small());
        let has_event = self.events.iter().any(|event| event.0 == date.day());
        let cell = if date == self.today {
            column(0, [number, below]).background(Ink::Red)
        } else if has_event && page.width() < 7 * 16 {
            // A frame would leave no room for the number.
            column(0, [number]).background(Ink::Black)
        } else {
            let number = number.red_if(is_weekend(date.weekday()));
            column(0, [number, below.red_if(is_named)]).border(has_event.into())
        };
        let cell = cell.valign(Valign::Middle).radius(page.pick(3, 6, 10));
        // A tall page would stretch a day's frame.
        let cell = match page.size.height / 8 {
            height if page.is_portrait() && !page.is_small() && worded => {
                cell.height(height.min(page.width() / 5))
            }
            _ => cell.fill(),
        };
        // The wrapper keeps a border from widening its column.
        column(0, [cell]).valign(Valign::Middle)
    }

    /// A strip has room only for the marked day's week and the next.
    pub fn grid(&mut self, start: Weekday) -> Node {
        let page = self.page;
        let head = |day: Weekday| {
            let name = page.lang.weekday_letter(day);
            let name: String = name.chars().take(page.pick(1, 3, 3)).collect();
            let name = text(&name, page.pick(12, page.minor().min(14), 20));
            name.fill().bold(page.is_small()).red_if(is_weekend(day))
        };
        let head = row(1, start.cycle_forward().take(7).map(head));
        let before = self.first.weekday().since(start) as i64;
        let all = (before + i64::from(self.first.days_in_month()) + 6) / 7;
        let weeks = if page.is_strip() {
            let this_month = self.today.first_of_month() == self.first;
            let day = if this_month { self.today.day() } else { 1 };
            let first = ((before + i64::from(day) - 1) / 7).min(all - 2);
            first..first + 2
        } else {
            0..all
        };
        let mut texts = self.events.iter().filter_map(|event| event.1);
        let worded = self.lunar && has_words(page) || texts.any(|text| fits_cell(page, text));
        let largest = match worded && all > 5 {
            true => page.pick(12, 16, 28),
            false => page.pick(12, 20, 32),
        };
        let size = page.body.min(largest);
        let mut cell = |index: i64| {
            let day = i8::try_from(index - before + 1).unwrap_or(0);
            match Date::new(self.first.year(), self.first.month(), day) {
                Ok(date) => self.cell(date, size, worded),
                Err(_) => spacer(),
            }
        };
        let lines = weeks.map(|week| row(1, (7 * week..7 * week + 7).map(&mut cell)).fill());
        let grid = column(page.pick(0, 1, 2), [head].into_iter().chain(lines));
        let grid = grid.align(Align::Center).fill();
        match page.is_strip() {
            true => grid.remark(Kind::Hidden, 0, "has room for only two weeks"),
            false => grid,
        }
    }
}
