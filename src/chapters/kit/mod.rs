//! What demos share: where their data comes from, and the figures that many of them draw.

mod classes;
mod dataset;
mod from_table;
pub mod plane;
mod preview;
mod roles;
mod samples;
pub mod scatter;
mod simulated;

use std::borrow::Cow;
use std::rc::Rc;

pub use self::classes::Class;
pub use self::dataset::{About, Dataset, Rows};
pub use self::preview::preview;
pub use self::roles::{PICKS, Picker};
pub use self::simulated::{Preset, Truth};
use super::runtime::control::Kind;
use super::runtime::{Control, Stage, State};
use crate::say;
use crate::table::{self, Options};
use crate::text::Result;

pub const DATASET: &str = "dataset";
pub const SEED: &str = "seed";
/// The data set that is the reader's file.
pub const OWN: &str = "own";

/// Shows the simulation's truth beside the fit.
pub const TRUTH: Control = Control::toggle("truth", false).folded().when(is_simulated);

/// The data that a demo runs on.
pub struct Needs {
    pub goal: Goal,
    /// How many factors the figure draws. It may be fitted on more.
    pub drawn: usize,
    /// The first is the default.
    pub presets: &'static [Preset],
    /// False for a demo about a fixed example.
    pub takes_tables: bool,
    pub testing: Testing,
    /// A longer table is sampled, and the figure says so.
    pub most_rows: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Number,
    /// A table with more classes gives one against the rest.
    TwoClasses,
    /// A table's own classes, or this many quantiles of a numeric target.
    Classes(usize),
}

/// How a demo judges its model on rows that it did not see. Dated rows are split by time.
#[derive(Clone, Copy, PartialEq)]
pub enum Testing {
    None,
    /// By cross-validation over all rows.
    Folds,
    /// On rows kept from the start. The others may still be cross-validated.
    HeldOut,
}

impl Needs {
    pub fn holds_out(&self) -> bool {
        self.testing == Testing::HeldOut
    }

    /// The choice of data set, and the other controls that shape the data.
    pub fn controls(&self, has_upload: bool) -> (Control, [Control; 3]) {
        let tables = samples::ALL.iter().map(|sample| sample.id).chain(has_upload.then_some(OWN));
        let options =
            self.presets.iter().map(|preset| preset.id).chain(tables.filter(|_| self.takes_tables));
        let others = [
            Control {
                is_folded: !self.takes_tables,
                ..Control::toggle("realistic", false).when(is_simulated)
            },
            Control::log("noise", 1.0, [0.1, 4.0])
                .folded()
                .when(|state| is_simulated(state) && !state.is_on("realistic")),
            Control::whole(SEED, 1, [0, 999_999]).folded(),
        ];
        (Control::new(DATASET, Kind::Choice(Cow::Owned(options.collect()))), others)
    }

    pub fn preset(&self, state: &State) -> Option<&'static Preset> {
        self.presets.iter().find(|preset| preset.id == state.choice(DATASET))
    }
}

pub fn is_simulated(state: &State) -> bool {
    state.demo.needs.preset(state).is_some()
}

/// The chosen data, before any edits.
pub async fn load(stage: &Stage) -> Result<Dataset> {
    match stage.upload().filter(|_| stage.uses_upload()) {
        Some(upload) => {
            let table: Rc<_> = stage
                .keep_for(
                    "table",
                    upload.id.to_string(),
                    table::read(&upload.bytes, &Options::default()),
                )
                .await?;
            from_table::build(&table, stage, None, say!("source.own", file = upload.name.as_str()))
        }
        None => load_shipped(stage).await,
    }
}

/// A simulated data set or a real sample.
pub async fn load_shipped(state: &State) -> Result<Dataset> {
    if let Some(preset) = state.demo.needs.preset(state) {
        return simulated::build(preset, state);
    }
    let sample = samples::ALL
        .iter()
        .find(|sample| sample.id == state.choice(DATASET))
        .ok_or_else(|| say!("error.no_upload"))?;
    let table = table::read(sample.csv.as_bytes(), &Options::default()).await?;
    from_table::build(
        &table,
        state,
        Some(sample.roles(&state.demo.needs)),
        say!(format!("source.{}", sample.id)),
    )
}
