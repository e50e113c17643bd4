//! The language of a template's fixed labels.

use std::str::FromStr;

use jiff::civil::{Date, Weekday};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::domain::error::{Error, Result, quote};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Lang {
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh")]
    Simplified,
    #[serde(rename = "zh-TW")]
    Traditional,
    #[serde(rename = "ja")]
    Japanese,
}

/// Frequent characters that simplified Chinese writes otherwise.
const TRADITIONAL_SIGNS: &str = "們這來說學國會對發經體與點從關將應當兩數歲寫讀號麼嗎裡邊辦氣溫臺灣\
    雲陰轉錄訊碼歡聯絡傳營專區單實樂藝醫藥檢驗產處價賣廳餘雙畫聽覺歷曆鐘錢總續觀變顯\
    課時間開長門電話車東書見語請買週節飯務議記現網風據習";

/// Frequent characters that only simplified Chinese has.
const SIMPLIFIED_SIGNS: &str = "们这说对发经从关应两岁读么吗边办气湾阴转录讯码欢联络传营专单实乐艺药检验产处价\
    卖厅听觉历钟钱总续观变显课时间开长门电话车东书见语请买节饭务议记现网风习";

/// The characters of our own labels that traditional Chinese writes otherwise, in pairs.
const TRADITIONAL_FORMS: &str = "周週办辦课課暂暫无無项項码碼网網络絡湿濕风風气氣数數据據笺箋维維\
    闰閏腊臘惊驚蛰蟄谷穀满滿种種处處节節阳陽龙龍马馬鸡雞猪豬间間云雲阴陰雾霧冻凍阵陣强強夹夾";

pub fn schema() -> Value {
    let description = "Of fixed labels: en, zh, zh-TW or ja.";
    json!({"type": "string", "description": description})
}

/// Fields whose keywords, units and addresses are in Latin letters in any language.
#[rustfmt::skip]
const NOT_PROSE: [&str; 15] = [
    "week_start", "security", "icon", "password", "url", "qr", "email", "website", "unit",
    "temperature", "high", "low", "humidity", "wind", "credit",
];

impl FromStr for Lang {
    type Err = String;

    fn from_str(tag: &str) -> Result<Self, String> {
        let lower = tag.trim().to_ascii_lowercase();
        Ok(match lower.split(['-', '_']).collect::<Vec<_>>()[..] {
            ["en" | "english", ..] => Self::English,
            ["zh", "tw" | "hk" | "mo" | "hant", ..] => Self::Traditional,
            ["zh" | "cn" | "chinese", ..] => Self::Simplified,
            ["ja" | "jp" | "japanese", ..] => Self::Japanese,
            _ => return Err(format!("takes en, zh, zh-TW or ja, not {}", quote(tag))),
        })
    }
}

impl Lang {
    /// What the payload says or its words show, and otherwise `usual`.
    pub fn of(payload: &Value, path: &str, usual: Self) -> Result<Self> {
        let Some(tag) = payload["lang"]
            .as_str()
            .filter(|tag| !tag.trim().is_empty())
        else {
            return Ok(Self::guess(payload, usual));
        };
        tag.parse()
            .map_err(|problem| Error::invalid(format!("{path}.lang"), problem))
    }

    fn guess(payload: &Value, usual: Self) -> Self {
        fn collect(value: &Value, all: &mut String) {
            match value {
                Value::String(text) => all.extend([text, " "]),
                Value::Array(items) => items.iter().for_each(|item| collect(item, all)),
                Value::Object(fields) => {
                    let prose = fields
                        .iter()
                        .filter(|(key, _)| !NOT_PROSE.contains(&key.as_str()));
                    prose.for_each(|(_, field)| collect(field, all));
                }
                _ => {}
            }
        }
        let mut text = String::new();
        collect(payload, &mut text);
        let hanzi = text
            .chars()
            .filter(|c| matches!(c, '\u{4e00}'..='\u{9fff}'))
            .count();
        let kana = text
            .chars()
            .filter(|c| matches!(c, 'ぁ'..='ん' | 'ァ'..='ン'))
            .count();
        let is_letter = |c: char| c.is_alphabetic() && c < '\u{3000}' || ('가'..='힣').contains(&c);
        let is_word = |word: &&str| word.chars().any(is_letter);
        let words = text.split_whitespace().filter(is_word).count();
        let has = |signs: &str| text.chars().any(|c| c >= '\u{4e00}' && signs.contains(c));
        // One Chinese name does not make an English page Chinese, nor one の Japanese.
        if words + hanzi + kana == 0 {
            usual
        } else if words > 2 * (hanzi + kana) {
            Self::English
        } else if kana * 10 > hanzi {
            Self::Japanese
        } else if usual == Self::Japanese && !has(SIMPLIFIED_SIGNS) {
            usual
        } else if has(TRADITIONAL_SIGNS) || usual == Self::Traditional && !has(SIMPLIFIED_SIGNS) {
            Self::Traditional
        } else {
            Self::Simplified
        }
    }

    /// A label, from its English, simplified Chinese and Japanese forms.
    pub fn say(self, english: &str, chinese: &str, japanese: &str) -> String {
        let traditional = |c: char| {
            let mut forms = TRADITIONAL_FORMS.chars().skip_while(|&form| form != c);
            forms.nth(1).unwrap_or(c)
        };
        match self {
            Self::English => english.into(),
            Self::Simplified => chinese.into(),
            Self::Traditional => chinese.chars().map(traditional).collect(),
            Self::Japanese => japanese.into(),
        }
    }

    /// `Mon`, `一` or `月`.
    pub fn weekday_letter(self, day: Weekday) -> String {
        let index = day.to_monday_zero_offset() as usize;
        let nth = |names: &'static str| names.split(' ').nth(index).unwrap_or_default();
        let english = nth("Mon Tue Wed Thu Fri Sat Sun");
        self.say(
            english,
            nth("一 二 三 四 五 六 日"),
            nth("月 火 水 木 金 土 日"),
        )
    }

    /// `Mon`, `周一` or `月曜`.
    pub fn weekday(self, day: Weekday) -> String {
        let letter = self.weekday_letter(day);
        self.say(&letter, &format!("周{letter}"), &format!("{letter}曜"))
    }

    /// `Mon 4 Jan` or `1月4日 周一`.
    pub fn date(self, date: Date) -> String {
        let eastern = format!(
            "{}月{}日 {}",
            date.month(),
            date.day(),
            self.weekday(date.weekday())
        );
        self.say(&date.strftime("%a %-d %b").to_string(), &eastern, &eastern)
    }
}

/// The day that a name such as `Tue`, `Tuesday`, `星期二` or `火曜日` stands for.
pub fn weekday_named(name: &str) -> Option<Weekday> {
    const NAMES: [&str; 7] = [
        "monday 一 月",
        "tuesday 二 火",
        "wednesday 三 水",
        "thursday 四 木",
        "friday 五 金",
        "saturday 六 土",
        "sunday 日 天",
    ];
    let name = weekday_stem(name).to_lowercase();
    let name = name.split('曜').next()?;
    let says = |known: &str| name.len() > 1 && known.starts_with(name);
    let index = NAMES.iter().position(|names| names.split(' ').any(says))?;
    Some(Weekday::Monday.wrapping_add(index as i64))
}

/// A weekday's name without the Chinese for "week" before it, or a full stop after it.
pub fn weekday_stem(name: &str) -> &str {
    name.trim()
        .trim_start_matches(['周', '週', '星', '期'])
        .trim_end_matches('.')
}
