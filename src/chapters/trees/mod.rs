pub mod gain;
pub mod grow;
pub mod prune;

use super::kit::{Preset, tree_view};
use super::runtime::Control;
use crate::simulate::stocks::Pattern;

const ZOOM: Control = Control::whole(tree_view::ZOOM, 0, [0, 10_000]).folded();

/// The factors have short names, since they must fit in a diagram's boxes.
const fn preset(id: &'static str, pattern: Pattern) -> Preset {
    Preset::new(id, &["value_short", "momentum_short"], pattern, 0.65).stocks(330).extremes(110)
}

const PRESETS: &[Preset] = &[
    preset("screen", Pattern::Screen),
    preset("xor", Pattern::Cross),
    preset("line", Pattern::Linear(&[0.7, 0.7])),
    preset("rings", Pattern::Ring),
];
