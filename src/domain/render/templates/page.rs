//! The house style: margins, sizes and the parts that templates share.

use jiff::civil::Date;

use crate::domain::{
    error::{Error, Result},
    render::{
        frame::Size,
        lang::Lang,
        layout::{
            self, Align, Drawing, Kind, Node, Renderer, Ruler, Valign,
            build::{column, icon, row, rule, spacer, text},
        },
        palette::Ink,
        text::{SMALLEST, clean, line_height, sizes},
    },
};

/// Fixed words in English, simplified Chinese and Japanese.
pub type Label = [&'static str; 3];

pub const NO_DATA: Label = ["No data", "暂无数据", "データなし"];
pub const NO_NOTES: Label = ["No notes", "暂无留言", "メモなし"];
pub const NOTHING_PLANNED: Label = ["Nothing planned", "暂无安排", "予定なし"];

/// What one draft of a page is built for.
#[derive(Clone, Copy)]
pub struct Page<'a> {
    pub size: Size,
    pub lang: Lang,
    pub today: Date,
    pub ruler: Ruler<'a>,
    /// The size of the main text.
    pub body: u32,
    path: &'a str,
    renderer: &'a Renderer<'a>,
}

/// One way to set a page's content. A node's name is the path of its field: `.items[3]`.
pub type Arrangement<'a> = &'a dyn Fn(&Page) -> Result<Node>;

/// A field's text, unless it is absent or blank.
pub fn given(text: &Option<String>) -> Option<&str> {
    // The first test spares a long text from being cleaned.
    let shows = |text: &&str| text.contains(char::is_alphanumeric) || !clean(text).is_empty();
    text.as_deref().filter(shows)
}

/// A payload's text at exactly this size. It is absent if the text is.
pub fn field(name: impl Into<String>, words: &Option<String>, size: u32) -> Node {
    given(words).map_or_else(Node::default, |words| text(words, size).name(name))
}

/// Takes the place of a field that an arrangement has no room for, and reports it.
pub fn left_out(field: Node, loss: u32) -> Node {
    let stand_in = spacer()
        .height(0)
        .only_if(!field.is_absent())
        .name(field.name);
    stand_in.remark(Kind::Hidden, loss, "was left out for lack of room")
}

/// Only the plain form: a date with a time in it would lose the time.
pub fn iso_date(text: &str) -> Option<Date> {
    Date::strptime("%Y-%m-%d", text.trim().replace('/', "-"))
        .ok()
        .filter(|date| date.year() > 999)
}

/// The words at the top of a page, each with the name of its field.
#[derive(Clone)]
pub struct Heading {
    pub title: (&'static str, String),
    /// Smaller, at the right. It may be empty.
    pub aside: (&'static str, String),
}

impl Heading {
    pub fn aside(mut self, name: &'static str, text: Option<impl Into<String>>) -> Self {
        self.aside = (name, text.map(Into::into).unwrap_or_default());
        self
    }
}

impl<'a> Page<'a> {
    /// `path` names the content in errors and findings.
    pub fn new(path: &'a str, size: Size, renderer: &'a Renderer) -> Self {
        Self {
            size,
            lang: renderer.lang,
            today: renderer.today,
            ruler: renderer.ruler(size),
            body: SMALLEST,
            path,
            renderer,
        }
    }

    /// Tries each arrangement in turn, from the roomiest text size down, and draws the first
    /// that loses nothing, or else the one that loses least.
    pub fn draw(
        self,
        arrangements: impl IntoIterator<Item = impl Fn(&Page) -> Result<Node> + Copy>,
    ) -> Result<Drawing> {
        let has_room = self.size.width.min(self.size.height) >= 200;
        let largest = self.pick(if has_room { 20 } else { 16 }, 24, 40);
        let drafts = arrangements.into_iter().flat_map(|arrange| {
            let bodies = sizes(largest, SMALLEST);
            bodies.map(move |body| move || arrange(&Self { body, ..self }))
        });
        layout::draw_best((0..).zip(drafts), self.path, self.size, self.renderer)
    }

    pub fn draw_empty(self, heading: Heading, icon: &str, label: Label) -> Result<Drawing> {
        self.draw([|page: &Page| Ok(page.titled(heading.clone(), [page.nothing(icon, label)]))])
    }

    pub fn draw_once(self, root: Node) -> Result<Drawing> {
        layout::draw(root, self.path, self.size, self.renderer)
    }

    /// The value for a shelf label, the 4.2" panel or the 7.5" one, or an area like them.
    pub fn pick<T>(&self, small: T, medium: T, large: T) -> T {
        let Size { width, height } = self.size;
        if width < 240 || height < 200 {
            small
        } else if width.min(height) < 400 || width.max(height) < 600 {
            medium
        } else {
            large
        }
    }

    pub fn is_small(&self) -> bool {
        self.pick(true, false, false)
    }

    /// Whether there is room for only a few lines.
    pub fn is_strip(&self) -> bool {
        self.size.height < 100
    }

    pub fn is_portrait(&self) -> bool {
        self.size.height > self.size.width
    }

    pub fn margin(&self) -> u32 {
        self.pick(5, 14, 28)
    }

    /// The width between the margins.
    pub fn width(&self) -> u32 {
        self.size.width.saturating_sub(2 * self.margin())
    }

    /// The size of secondary text.
    pub fn minor(&self) -> u32 {
        match self.body {
            32.. => 24,
            28.. => 20,
            20.. => 16,
            _ => 12,
        }
    }

    /// The room between the rows of a list. It is odd, so that a divider sits in its middle.
    pub fn row_gap(&self) -> u32 {
        (self.body * self.pick(3, 6, 5) / 12 - 2) | 1
    }

    /// The most lines for each of `count` items. Large text reads better smaller than wrapped.
    pub fn lines_each(&self, count: usize) -> u32 {
        match self.body {
            ..=16 => u32::MAX,
            _ => (12 / count.max(1) as u32).max(1),
        }
    }

    /// An error in the field called `name`.
    pub fn invalid(&self, name: &str, problem: impl ToString) -> Error {
        Error::invalid(self.path_of(name), problem)
    }

    pub fn path_of(&self, name: &str) -> String {
        format!("{}{name}", self.path)
    }

    /// A date in words if it is written as 2027-01-04; any other text as it is.
    pub fn date(&self, text: &Option<String>) -> Option<String> {
        given(text).map(|text| iso_date(text).map_or(text.into(), |date| self.lang.date(date)))
    }

    pub fn with_margins(&self, content: Node) -> Node {
        let down = if self.is_strip() {
            2
        } else {
            self.pick(4, 10, 20)
        };
        content.padding(self.margin(), down)
    }

    pub fn red_rule(&self) -> Node {
        rule(self.pick(2, 3, 5)).color(Ink::Red)
    }

    /// The payload's title, or else the template's own, which a strip has no room for.
    pub fn heading(&self, title: &Option<String>, fallback: String) -> Heading {
        let fallback = if self.is_strip() { "" } else { &fallback };
        Heading {
            title: (".title", given(title).unwrap_or(fallback).into()),
            aside: ("", String::new()),
        }
    }

    /// A page with a heading over a red rule.
    pub fn titled(&self, heading: Heading, body: impl IntoIterator<Item = Node>) -> Node {
        let (heading, strip) = (self.head(heading), self.is_strip());
        let is_headed = !heading.is_absent();
        let line = if strip {
            rule(1).color(Ink::Red)
        } else {
            self.red_rule()
        };
        let head = column(if strip { 0 } else { self.pick(1, 4, 8) }, [heading, line]);
        let gap = match self.is_roomy() {
            _ if strip => 1,
            true => self.pick(4, 10, 18),
            false => self.pick(2, 6, 12),
        };
        let parts = [head.only_if(is_headed)].into_iter().chain(body);
        self.with_margins(column(gap, parts))
    }

    /// A page with a small line at its foot, which keeps its room however full the page is.
    pub fn with_footer(&self, mut page: Node, footer: Node) -> Node {
        if footer.is_absent() {
            return page;
        }
        let padding = std::mem::take(&mut page.block.padding);
        // A column of whole children can be squeezed to almost nothing.
        let page = column(0, [page.fill()]).whole(true).fill();
        column(self.pick(0, 2, 6), [page, footer.align(Align::Right)]).padding(padding.0, padding.1)
    }

    /// A page with a heading and no rule, for a grid that has a head of its own.
    pub fn headed(&self, heading: Heading, body: Node) -> Node {
        self.with_margins(column(self.pick(1, 5, 10), [self.head(heading), body]))
    }

    /// What fills a page that has nothing to show.
    pub fn nothing(&self, icon_name: &str, [english, chinese, japanese]: Label) -> Node {
        let message = &self.lang.say(english, chinese, japanese);
        let icon = icon(icon_name, self.pick(24, 72, 120)).only_if(!self.is_strip());
        let size = self.pick(self.body, 20, 32);
        let parts = column(self.pick(2, 8, 16), [icon, text(message, size)]);
        parts.fill().centered()
    }

    fn is_roomy(&self) -> bool {
        self.body >= self.pick(16, 16, 24)
    }

    fn head(&self, heading: Heading) -> Node {
        let (largest, minor) = match self.is_roomy() {
            _ if self.is_strip() => (self.body, SMALLEST),
            true => (self.pick(20, 28, 48), self.pick(12, 16, 24)),
            false => (self.pick(16, 24, 40), self.pick(12, 12, 24)),
        };
        let title = text(&heading.title.1, self.pick(12, 16, 24)).name(heading.title.0);
        let title = title.bold(true).min_size(SMALLEST);
        let aside = field(heading.aside.0, &Some(heading.aside.1), minor);
        if heading.title.1.is_empty() && aside.is_absent() {
            return Node::default();
        }
        let (title_width, aside_width) = (self.ruler.width(&title), self.ruler.width(&aside));
        let gap = self.pick(6, 10, 20);
        let is_one_line = title_width < self.width() && !clean(&heading.title.1).contains('\n');
        let share_a_line = is_one_line && title_width + gap + aside_width <= self.width();
        if !share_a_line && !self.is_strip() {
            let title = match is_one_line {
                true => title.max_size(largest).lines(1),
                false => title.lines(3),
            };
            return column(0, [title, aside.lines(2)]);
        }
        let room = self.width().saturating_sub(title_width + gap);
        let lift = if self.is_strip() {
            0
        } else {
            self.pick(1, 2, 4)
        };
        let aside = aside.width(aside_width.min(room.max(self.width() / 2)));
        let title = title.max_size(largest).lines(1).fill();
        row(gap, [title, aside.lines(1).padding(0, lift)])
            .valign(Valign::Bottom)
            .height(line_height(largest))
            .in_reading_direction()
    }
}
