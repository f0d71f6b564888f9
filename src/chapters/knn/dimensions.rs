//! As factors are added, nothing is near anything else.

use crate::chapters::kit::{Needs, SEED_CONTROL, histogram};
use crate::chapters::runtime::control::STEP;
use crate::chapters::runtime::{Control, Demo, Stage};
use crate::numeric::random::{Random, Stream};
use crate::numeric::stats;
use crate::say;
use crate::scene::{Axis, Glyph, Ink, Mark, Panel, Point, Scene, Ticks};
use crate::text::{Result, Text};

const STOCKS: usize = 1000;
const MOST_FACTORS: usize = 60;
/// The shares are plotted for this many factors; by then none is left to plot.
const PLOTTED: usize = 8;

pub const DEMO: Demo = Demo {
    id: "knn/dimensions",
    method_file: "learn/neighbours/metric.rs",
    needs: Needs::NO_DATA,
    controls: &[
        Control::whole(STEP, 3, [1, MOST_FACTORS]),
        Control::number("reach", 0.1, [0.02, 0.45]),
        SEED_CONTROL,
    ],
    show: |stage| Box::pin(show(stage)),
    job: None,
};

/// Every stock's rank on every factor, from 0 to 1, factor by factor. The query is at one half on all of them.
fn draw(seed: u32) -> Vec<Vec<f64>> {
    let mut random = Random::new(seed, Stream::Data);
    (0..MOST_FACTORS).map(|_| (0..STOCKS).map(|_| random.uniform()).collect()).collect()
}

async fn show(stage: Stage) -> Result<Scene> {
    let ranks = stage.keep("ranks", &["seed"], async { Ok(draw(stage.seed())) }).await?;
    let (factors, reach) = (stage.step(), stage.number("reach"));
    // On how many factors in a row, from the first, each stock stays near.
    let streaks: Vec<usize> = (0..STOCKS)
        .map(|stock| ranks.iter().take_while(|factor| (factor[stock] - 0.5).abs() <= reach).count())
        .collect();
    let near = |factors: usize| streaks.iter().filter(|&&streak| streak >= factors).count();
    let distances: Vec<f64> = (0..STOCKS)
        .map(|stock| {
            ranks[..factors].iter().map(|factor| (factor[stock] - 0.5).powi(2)).sum::<f64>().sqrt()
        })
        .collect();
    let ([nearest, farthest], average) =
        (stats::extent(distances.iter().copied()), stats::mean(&distances));

    let rank_axis = |number: usize| Axis::new(say!("axis.rank_on", number = number), [0.0, 1.0]);
    let mut cloud = Panel::new(say!("panel.near_query"), rank_axis(1), rank_axis(2));
    cloud.aspect = Some(1.0);
    let height = if factors == 1 { 0.5 } else { reach };
    cloud.add(
        Mark::rectangle([[0.5 - reach, 0.5 - height], [0.5 + reach, 0.5 + height]], Ink::Series(4))
            .opacity(0.12),
    );
    let places = |is_near: bool| -> Vec<Point> {
        (0..STOCKS)
            .filter(|&stock| (streaks[stock] >= factors) == is_near)
            .map(|stock| [ranks[0][stock], ranks[1][stock]])
            .collect()
    };
    cloud.add(
        Mark::points(places(false), Glyph::Circle, Ink::Muted)
            .size(1.5)
            .opacity(0.45)
            .legend(say!("legend.far")),
    );
    cloud.add(
        Mark::points(places(true), Glyph::Circle, Ink::Series(4))
            .size(if factors == 1 { 2.2 } else { 3.2 })
            .legend(say!("legend.near")),
    );

    let across = Axis::new(say!("axis.factors"), [0.5, PLOTTED as f64 + 0.5]).with(Ticks::Whole);
    let mut shares =
        Panel::new(say!("panel.share_near"), across, Axis::log(say!("axis.share"), [0.001, 100.0]));
    shares.add(
        Mark::line(shares.curve(|factors| 100.0 * (2.0 * reach).powf(factors)), Ink::Text)
            .width(1.4)
            .dashed()
            .legend(say!("legend.expected_share")),
    );
    let counted = (1..=PLOTTED.min(factors))
        .filter(|&factors| near(factors) > 0)
        .map(|factors| [factors as f64, 100.0 * near(factors) as f64 / STOCKS as f64]);
    shares.add(
        Mark::points(counted.collect(), Glyph::Circle, Ink::Series(4))
            .size(4.0)
            .data(say!("legend.near")),
    );
    shares.add(shares.level(100.0 / STOCKS as f64, Ink::Muted));
    shares.add(Mark::label(
        [shares.x.max, 140.0 / STOCKS as f64],
        say!("label.one_stock"),
        crate::scene::Align::Right,
        Ink::Muted,
    ));

    let relative: Vec<f64> = distances.iter().map(|distance| distance / average).collect();
    let spread = histogram::panel(
        say!("panel.distances"),
        Axis::new(say!("axis.relative_distance"), [0.0, 2.1]),
        &relative,
        42,
        Ink::Series(4),
    );

    let mut scene = Scene {
        panels: vec![cloud, shares, spread],
        source: say!("source.uniform", count = STOCKS, seed = stage.seed().to_string()),
        ..Scene::default()
    };
    scene.read_out("expected_percent", 100.0 * (2.0 * reach).powi(factors as i32));
    scene.read_out("near", near(factors));
    scene.read_out("nearest_to_farthest", Text::Percent(nearest / farthest));
    Ok(scene)
}
