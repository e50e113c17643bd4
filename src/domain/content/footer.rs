//! A line at the foot of a page: a caption, or the age of the data.

use jiff::{Timestamp, ZonedDateTime};

use crate::domain::{
    error::Result,
    render::{
        frame::{Frame, Picture, Size},
        lang::Lang,
        layout::{self, Drawing, Renderer, build},
        palette::Ink,
        templates::page::Page,
        text::{SMALLEST, line_height},
    },
};

/// Puts `part` on `page`, with its top left corner at (x, y).
fn paste(page: &mut Drawing, part: Drawing, x: u32, y: u32) {
    page.picture.colour.paste(&part.picture.colour, x, y);
    page.picture.mono.paste(&part.picture.mono, x, y);
    page.findings.extend(part.findings);
    page.text.extend(part.text);
    page.secret |= part.secret;
}

/// `body` at the top of a white page.
fn extended(body: Drawing, size: Size, renderer: &Renderer) -> Drawing {
    let mut page = Drawing {
        picture: Picture::flat(Frame::white(size, renderer.palette)),
        findings: Vec::new(),
        text: Vec::new(),
        secret: false,
    };
    paste(&mut page, body, 0, 0);
    page
}

/// What `body` draws, above a caption.
pub fn captioned(
    caption: &str,
    path: &str,
    size: Size,
    renderer: &Renderer,
    body: impl FnOnce(Size) -> Result<Drawing>,
) -> Result<Drawing> {
    let letters = Page::new(path, size, renderer).pick(12, 16, 24);
    let text = || {
        build::text(caption, letters)
            .min_size(SMALLEST)
            .lines(2)
            .name(".caption")
    };
    let height = renderer
        .ruler(size)
        .height(text(), size.width.saturating_sub(letters))?;
    let height = (height + letters / 2).min(size.height / 2);
    let top = size.height - height;
    let mut page = extended(body(Size::new(size.width, top))?, size, renderer);
    if height > 0 {
        let line = build::column(0, [text()])
            .padding(letters / 2, 0)
            .centered();
        let line = layout::draw(line, path, Size::new(size.width, height), renderer)?;
        paste(&mut page, line, 0, top);
    }
    Ok(page)
}

/// "as of 09:10", with the day if that is not today.
fn as_of(since: Timestamp, now: &ZonedDateTime, lang: Lang) -> String {
    let since = since.to_zoned_datetime(now.time_zone().clone());
    let (english, eastern) = match since.date() == now.date() {
        true => ("%H:%M", "%H:%M"),
        false => ("%-d %b %H:%M", "%-m月%-d日 %H:%M"),
    };
    let (english, eastern) = (since.strftime(english), since.strftime(eastern));
    lang.say(
        &format!("as of {english}"),
        &format!("截至 {eastern}"),
        &format!("{eastern} 時点"),
    )
}

/// The red mark on old data, for the bottom right corner of a page.
pub struct StaleMark {
    label: Drawing,
    page: Size,
}

impl StaleMark {
    pub fn new(
        since: Timestamp,
        now: &ZonedDateTime,
        page: Size,
        renderer: &Renderer,
    ) -> Result<Self> {
        let words = as_of(since, now, renderer.lang);
        let letters = Page::new("", page, renderer).pick(SMALLEST, SMALLEST, 16);
        let width = renderer.ruler(page).text_width(&words, letters, false) + 8;
        let size = Size::new(
            width.min(page.width),
            (letters * 4 / 3 - 2).min(page.height),
        );
        let text = build::text(&words, letters).lines(1).color(Ink::Red);
        let line = build::column(0, [text]).centered();
        let mut label = layout::draw(line, "", size, renderer)?;
        label.findings.clear();
        Ok(Self { label, page })
    }

    fn corner(&self) -> (u32, u32) {
        let size = self.label.picture.colour.size();
        (self.page.width - size.width, self.page.height - size.height)
    }

    /// The size to draw the page at again, if the mark would hide any of it.
    pub fn room_needed(&self, page: &Drawing) -> Option<Size> {
        let (left, top) = self.corner();
        let frame = &page.picture.colour;
        let ground = frame.get(left, top);
        let is_blank = |y| (left..self.page.width).all(|x| frame.get(x, y) == ground);
        let hides = !(top..self.page.height).all(is_blank);
        (hides && top >= 2 * line_height(SMALLEST)).then_some(Size::new(self.page.width, top))
    }

    pub fn put_on(self, body: Drawing, renderer: &Renderer) -> Drawing {
        let (x, y) = self.corner();
        let mut page = extended(body, self.page, renderer);
        paste(&mut page, self.label, x, y);
        page
    }
}
