//! The weather now, and a forecast.

mod forecast;
pub mod sky;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use self::forecast::Day;
use super::{
    Template,
    page::{NO_DATA, Page, field, given, left_out},
};
use crate::domain::{
    error::Result,
    render::{
        layout::{
            Align, Drawing, LOST, Node, Valign,
            build::{column, icon, row, spacer},
            icons,
        },
        palette::Ink,
        text::{SMALLEST, line_height, sizes},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Weather {
    /// Words such as "Light rain" or "多云", a WMO code or a Home Assistant state. It chooses the icon.
    condition: Option<String>,
    /// A bare number gets a degree sign.
    temperature: Option<String>,
    location: Option<String>,
    date: Option<String>,
    high: Option<String>,
    low: Option<String>,
    /// A bare number gets a per cent sign.
    humidity: Option<String>,
    wind: Option<String>,
    /// A warning or advice, in red.
    note: Option<String>,
    /// An icon's name or an emoji, in place of the condition's.
    icon: Option<String>,
    #[serde(default)]
    #[schemars(length(max = 10))]
    forecast: Vec<Day>,
    /// A small line at the foot: where the figures are from.
    credit: Option<String>,
}

/// The icon that was asked for, or else the condition's. `name` is the path of their object.
fn sky_icon(
    page: &Page,
    name: &str,
    asked: &Option<String>,
    condition: Option<&str>,
    size: u32,
) -> Result<Node> {
    let Some(sky) = given(asked).or(condition.and_then(sky::icon_name)) else {
        return Ok(Node::default());
    };
    let name = format!("{name}.icon");
    icons::check(sky).map_err(|problem| page.invalid(&name, problem))?;
    Ok(icon(sky, size)
        .name(name)
        .red_if(matches!(sky, "sun" | "storm" | "warning")))
}

/// The text, with `unit` if it is a bare number.
fn with_unit(text: &Option<String>, unit: &str) -> Option<String> {
    let text = given(text)?.trim();
    let number = text.parse().ok().filter(|number: &f64| number.is_finite());
    Some(match number {
        // No air is under 1% humid.
        Some(share @ ..1.0) if unit == "%" && share > 0.0 => format!("{:.0}%", share * 100.0),
        Some(_) => format!("{text}{unit}"),
        None => text.into(),
    })
}

/// No weather is known to better than a tenth.
fn round_to_tenths(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round_to_tenths),
        Value::Object(fields) => {
            for (key, field) in fields {
                let is_fraction = key == "humidity" && field.as_f64().is_some_and(|n| n < 1.0);
                if !is_fraction {
                    round_to_tenths(field);
                }
            }
        }
        _ => {
            if let Some(number) = value.as_f64().filter(|n| value.is_f64() && n.abs() < 1e9) {
                *value = ((number * 10.0).round() / 10.0).into();
            }
        }
    }
}

/// How the words beside the temperature are set.
#[derive(Clone, Copy)]
enum Details {
    OneColumn,
    TwoColumns,
    /// Only the first line: the forecast matters more.
    Brief,
}

type Forecast = fn(&[Day], &Page) -> Result<Node>;

impl Weather {
    fn details(&self, page: &Page, form: Details) -> Node {
        let small = if self.forecast.is_empty() { 14 } else { 12 };
        let size = page.body.min(page.pick(small, 16, 28));
        let labelled = |name, [english, chinese, japanese]: [&str; 3], text: Option<String>| {
            let label = page.lang.say(english, chinese, japanese);
            field(name, &text.map(|text| format!("{label} {text}")), size)
        };
        let condition = given(&self.condition).map(|text| sky::in_words(text, page.lang));
        let condition = field(".condition", &condition, size * page.pick(4, 5, 5) / 4);
        let range = match (with_unit(&self.low, "°"), with_unit(&self.high, "°")) {
            (Some(low), Some(high)) => field(".high", &Some(format!("{high} / {low}")), size),
            (None, high) => labelled(".high", ["High", "最高", "最高"], high),
            (low, None) => labelled(".low", ["Low", "最低", "最低"], low),
        };
        let humidity = with_unit(&self.humidity, "%");
        let humidity = labelled(".humidity", ["Humidity", "湿度", "湿度"], humidity);
        let wind = match given(&self.wind) {
            Some(wind) if wind.contains(['风', '風']) => field(".wind", &self.wind, size),
            wind => labelled(".wind", ["Wind", "风", "風"], wind.map(Into::into)),
        };
        let lines = if size > SMALLEST { 2 } else { u32::MAX };
        let details = [condition.bold(true), range, humidity, wind].into_iter();
        let details = details.filter(|line| !line.is_absent());
        let mut details: Vec<_> = details.map(|line| line.lines(lines).split(false)).collect();
        let stack = |lines: Vec<Node>| column(page.pick(0, 2, 4), lines).fit_content();
        match (form, details.len()) {
            (_, 0) => Node::default(),
            (Details::TwoColumns, 3..) => {
                let second = details.split_off(2);
                row(size / 2, [stack(details), stack(second)]).fit_content()
            }
            (Details::Brief, _) => {
                for line in &mut details[1..] {
                    *line = left_out(std::mem::take(line), LOST / 4);
                }
                column(0, details).fit_content()
            }
            _ => stack(details),
        }
    }

    fn now(&self, page: &Page, form: Details) -> Result<Node> {
        let halves = match self.forecast[..] {
            [] => page.pick(6, 8, 8),
            _ => page.pick(4, 6, 6),
        };
        let (details, gap) = (self.details(page, form), page.body * page.pick(3, 4, 5) / 6);
        let (is_below, has_details) = (page.is_portrait(), !details.is_absent());
        let taken = match is_below {
            true => 0,
            false => page.ruler.width(&details).min(page.width() * 3 / 4) + gap,
        };
        let degrees = with_unit(&self.temperature, "°");
        let degrees = |size| field(".temperature", &degrees, size).bold(true).lines(1);
        let fits =
            |size: &u32| size + gap + page.ruler.width(&degrees(*size)) + taken <= page.width();
        let largest = (page.body * halves / 2)
            .min(page.size.height / 2)
            .max(page.body);
        let large = sizes(largest, page.body).find(fits).unwrap_or(page.body);
        let icon = sky_icon(page, "", &self.icon, given(&self.condition), large)?;
        let width = page.ruler.width(&degrees(large)).min(page.width());
        let degrees = degrees(large).width(width);
        if icon.is_absent() && degrees.is_absent() && !has_details {
            return Ok(Node::default());
        }
        let now = match is_below {
            true => column(
                gap / 2,
                [row(gap, [icon, degrees]).valign(Valign::Middle), details],
            ),
            false => row(gap, [icon, degrees, details.align(Align::Left)]),
        };
        Ok(now.centered())
    }

    fn page(&self, page: &Page, forecast: Forecast, form: Details) -> Result<Node> {
        let mut heading = page.heading(&self.location, page.lang.say("Weather", "天气", "天気"));
        heading.title.0 = ".location";
        let note = field(".note", &self.note, page.minor())
            .color(Ink::Red)
            .bold(true);
        let note = note.lines(if page.body > SMALLEST { 2 } else { u32::MAX });
        let (now, note) = (self.now(page, form)?, note.align(Align::Center));
        let body = match (now.is_absent(), &self.forecast[..]) {
            (true, []) => {
                vec![page.nothing("partly_cloudy", NO_DATA), note]
            }
            (true, days) => {
                let days = column(0, [forecast(days, page)?]);
                vec![days.fill().valign(Valign::Middle), note]
            }
            (false, []) => vec![now.grow(), note],
            (false, days) if page.is_strip() && page.width() >= 240 && self.credit.is_none() => {
                let mut half = *page;
                half.size.width = page.size.width * 3 / 5;
                let days = forecast(days, &half)?.width(half.width());
                vec![row(4, [now, days]).grow(), note]
            }
            (false, _) if page.is_strip() => vec![
                now.grow(),
                left_out(spacer().name(".forecast"), LOST / 4),
                note,
            ],
            (false, days) => {
                let mut above_credit = *page;
                if given(&self.credit).is_some() && page.is_small() {
                    above_credit.size.height -= line_height(SMALLEST);
                }
                vec![now.grow(), note, forecast(days, &above_credit)?]
            }
        };
        let credit = field(".credit", &self.credit, page.pick(12, 12, 16));
        let heading = heading.aside(".date", page.date(&self.date));
        Ok(page.with_footer(page.titled(heading, body), credit))
    }
}

impl Template for Weather {
    const DESCRIPTION: &str = "The weather now and a forecast, from figures that you give.";
    const EXAMPLE: &str = r#"{"location": "Lisbon", "date": "2027-03-08", "temperature": 18,
        "condition": "Sunny", "high": 21, "low": 12, "humidity": 54, "wind": "9 km/h", "forecast": [
        {"day": "Tue", "condition": "Partly cloudy", "high": 19, "low": 12},
        {"day": "Wed", "condition": "Rain", "high": 15, "low": 11},
        {"day": "Thu", "condition": "Cloudy", "high": 16, "low": 10},
        {"day": "Fri", "condition": "Sunny", "high": 20, "low": 11}]}"#;

    fn reshape(payload: &mut Value) {
        round_to_tenths(payload);
    }

    fn draw(&self, page: Page) -> Result<Drawing> {
        let [usual, wide, brief] = [Details::OneColumn, Details::TwoColumns, Details::Brief]
            .map(|form| (forecast::side_by_side as Forecast, form));
        let arrangements = match page.size.width {
            _ if page.is_portrait() => vec![
                (forecast::stacked as Forecast, Details::OneColumn),
                usual,
                brief,
            ],
            ..200 => vec![usual, brief],
            _ => vec![usual, wide, brief],
        };
        let arrange = |(forecast, form)| move |page: &Page| self.page(page, forecast, form);
        page.draw(arrangements.into_iter().map(arrange))
    }
}
