//! A QR code for a text, a link or a Wi-Fi network.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::{
    Template,
    page::{Page, field, given},
};
use crate::domain::{
    error::Result,
    render::{
        layout::{
            Drawing, Kind, Node, Valign,
            build::{column, qr, row, text},
        },
        text::{SMALLEST, clean},
    },
};

#[derive(Deserialize, JsonSchema)]
pub struct Qrcode {
    /// What the code holds, byte for byte. Give one of text, url and wifi.
    #[schemars(extend("exact" = true))]
    text: Option<String>,
    /// A link. It is also the default caption.
    #[schemars(extend("exact" = true))]
    url: Option<String>,
    wifi: Option<Wifi>,
    title: Option<String>,
    caption: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wifi {
    #[schemars(extend("exact" = true))]
    ssid: String,
    #[schemars(extend("exact" = true))]
    password: Option<String>,
    /// Default: wpa if there is a password.
    security: Option<Security>,
    /// Whether the network hides its name.
    #[serde(default)]
    hidden: bool,
    /// Also writes the password out, for devices with no camera.
    #[serde(default)]
    show_password: bool,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Security {
    Wpa,
    Wpa2,
    Wpa3,
    Wep,
    None,
    Nopass,
}

/// Whether the words beside a code have to do without labels and ornament.
fn is_cramped(page: &Page) -> bool {
    page.is_strip() || page.size.width < 200 && !page.is_portrait()
}

impl Wifi {
    fn code(&self, page: &Page) -> Result<String> {
        let escape = |text: &str| {
            let escaped = |c| r#"\;,:""#.contains(c).then_some('\\').into_iter().chain([c]);
            text.chars().flat_map(escaped).collect::<String>()
        };
        if self.ssid.is_empty() {
            return Err(page.invalid(".wifi.ssid", "is empty; it takes the network's name"));
        }
        let password = self
            .password
            .as_deref()
            .filter(|password| !password.is_empty());
        let invalid = |problem| Err(page.invalid(".wifi.password", problem));
        let kind = match (self.security, password) {
            (None | Some(Security::None | Security::Nopass), None) => "nopass",
            (Some(Security::None | Security::Nopass), Some(_)) => {
                return invalid("is given, but security says that the network is open");
            }
            (Some(_), None) => return invalid("is missing; a secured network takes a string"),
            (Some(Security::Wep), _) => "WEP",
            _ => "WPA",
        };
        let password = password.map_or(String::new(), |text| format!("P:{};", escape(text)));
        let (ssid, hidden) = (escape(&self.ssid), if self.hidden { "H:true;" } else { "" });
        Ok(format!("WIFI:T:{kind};S:{ssid};{password}{hidden};"))
    }

    fn details(&self, page: &Page) -> [Node; 2] {
        let labelled = |label: String, value: Node| {
            let is_given = !value.is_absent();
            let label = text(&label, page.minor().min(page.pick(12, 14, 24)));
            column(0, [label.only_if(!is_cramped(page)), value.bold(true)]).only_if(is_given)
        };
        let size = page.body.min(page.pick(16, 20, 40));
        let shown = self.password.as_deref().filter(|_| self.show_password);
        let password = shown.filter(|shown| !shown.is_empty()).map(|shown| {
            let password = text(shown, size).name(".wifi.password");
            let message = "has spaces, quotes or marks that the screen does not show as they \
                are; the code is exact";
            match clean(shown) == shown {
                true => password,
                false => password.remark(Kind::Cleaned, 0, message),
            }
        });
        let network = field(".wifi.ssid", &Some(self.ssid.clone()), size);
        [
            labelled(page.lang.say("Network", "网络", "ネットワーク"), network),
            labelled(
                page.lang.say("Password", "密码", "パスワード"),
                password.unwrap_or_default(),
            ),
        ]
    }
}

impl Qrcode {
    fn layout(&self, page: &Page) -> Result<Node> {
        if self.is_blank() {
            let nothing = page.nothing("link", ["No QR code", "暂无二维码", "QRコードなし"]);
            let message = "has no text, url or wifi, so no QR code was drawn";
            return Ok(page.with_margins(nothing.remark(Kind::Empty, 0, message)));
        }
        let code = self.code(page)?;
        let own_title = (self.wifi.is_some() && !is_cramped(page)).then_some("Wi-Fi");
        let title = given(&self.title).or(own_title).map(Into::into);
        let title = field(".title", &title, SMALLEST).bold(true).lines(2);
        let title = title.max_size(page.body + page.pick(4, 4, 8));
        let caption = match (given(&self.caption), &self.url) {
            (None, Some(url)) if url.len() <= 80 => field(".url", &self.url, page.minor()),
            _ => field(".caption", &self.caption, page.minor()),
        };
        let is_alone = title.is_absent() && caption.is_absent();
        let details = self.wifi.iter().flat_map(|wifi| wifi.details(page));
        if page.is_portrait() || self.wifi.is_none() && (!page.is_small() || is_alone) {
            // The words are set smaller before the code gives up half the page.
            let side = page.width().min(page.size.height / 2);
            let code = if page.is_portrait() && !is_alone {
                code.height(side)
            } else {
                code
            };
            let parts = [title, code].into_iter().chain(details).chain([caption]);
            let gap = if page.is_portrait() {
                page.body / 4
            } else {
                page.pick(0, 2, 8)
            };
            return Ok(page.with_margins(column(gap, parts).centered()));
        }
        let rule = page
            .red_rule()
            .width(page.pick(24, 40, 72))
            .only_if(!is_cramped(page));
        let words = [title, rule].into_iter().chain(details).chain([caption]);
        let gap = if is_cramped(page) {
            0
        } else {
            page.body * page.pick(1, 2, 2) / 4
        };
        let side = (page.width() * page.pick(50, 55, 55) / 100).min(page.size.height);
        let parts = [code.width(side), column(gap, words).valign(Valign::Middle)];
        Ok(page.with_margins(row(page.pick(4, 8, 24), parts)))
    }

    fn is_blank(&self) -> bool {
        let texts = [&self.text, &self.url, &self.title, &self.caption];
        self.wifi.is_none() && texts.iter().all(|text| text.is_none())
    }

    fn code(&self, page: &Page) -> Result<Node> {
        let filled = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let (name, code) = match (filled(&self.text), filled(&self.url), &self.wifi) {
            (Some(text), None, None) => (".text", text),
            (None, Some(url), None) => (".url", url),
            (None, None, Some(wifi)) => (".wifi", wifi.code(page)?),
            (None, None, None) => {
                return Err(page.invalid(".text", "is missing; give one of text, url and wifi"));
            }
            _ => {
                let problem = "takes only one of text, url and wifi; words to show go in caption";
                return Err(page.invalid("", problem));
            }
        };
        let code = qr(&code).map_err(|problem| page.invalid(name, problem))?;
        Ok(code.name(name))
    }
}

impl Template for Qrcode {
    const DESCRIPTION: &str = "A QR code for a text, a link or a Wi-Fi network.";
    const EXAMPLE: &str = r#"{"title": "Guest Wi-Fi", "caption": "Scan with your camera to join",
        "wifi": {"ssid": "Example Cafe", "password": "change-me", "show_password": true}}"#;

    /// Takes a network's fields at the top level too, and ignores a `type` that only names the kind of code.
    fn reshape(payload: &mut Value) {
        let Some(fields) = payload.as_object_mut() else {
            return;
        };
        if fields.get("type").is_some_and(|kind| {
            ["text", "url", "link", "wifi"]
                .iter()
                .any(|name| kind == name)
        }) {
            fields.shift_remove("type");
        }
        if fields.contains_key("ssid") && !fields.contains_key("wifi") {
            let keys = [
                "ssid",
                "password",
                "security",
                "encryption",
                "hidden",
                "show_password",
            ];
            let wifi = keys
                .iter()
                .filter_map(|key| fields.shift_remove_entry(*key))
                .collect();
            fields.insert("wifi".into(), Value::Object(wifi));
        }
    }

    fn draw(&self, page: Page) -> Result<Drawing> {
        page.draw([|page: &Page| self.layout(page)])
    }
}
