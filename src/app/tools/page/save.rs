//! `show`, with what it takes to replace nothing by accident.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    app::tools::{
        context::{Context, Plan},
        show::Show,
        tool::{Spec, Tool, checked_name},
    },
    domain::{cards::Existing, error::Result},
};

#[derive(Deserialize, JsonSchema)]
pub struct SaveCard {
    #[serde(flatten)]
    show: Show,
    /// Refuse a name that is taken
    #[serde(default)]
    new: bool,
    /// If the card is whole, its content stays, as the area of this name
    beside: Option<String>,
    /// The card that this content comes from, which is removed in the same change
    moves_from: Option<String>,
    /// The page's language, for a clock that has none configured
    #[schemars(extend("enum" = ["en", "zh"]))]
    lang: Option<String>,
}

impl Tool for SaveCard {
    const SPEC: Spec = Show::SPEC;

    fn plan(mut self, context: &Context) -> Result<Plan> {
        self.show.existing = match self.beside {
            Some(area) => Existing::BecomesArea(checked_name("beside", &area)?),
            None if self.new => Existing::Refuses,
            None => Existing::GivesWay,
        };
        let moves_from = self
            .moves_from
            .map(|name| checked_name("moves_from", &name));
        self.show.moves_from = moves_from.transpose()?;
        let own = context.device()?.named.as_ref().and_then(|own| own.lang);
        if own.or(context.core.env.settings.lang).is_none() {
            self.show.lang = self
                .lang
                .and_then(|lang| serde_json::from_value(lang.into()).ok());
        }
        self.show.plan(context)
    }
}
