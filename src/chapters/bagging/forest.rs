//! One tree, bagged trees and a random forest, side by side.

use serde::{Deserialize, Serialize};

use crate::chapters::boosting::adaboost::{self, Learner};
use crate::chapters::kit::curves::{self, Curve};
use crate::chapters::kit::tree_view::TreeView;
use crate::chapters::kit::{Dataset, Goal, Needs, Preset, TRUTH, Testing, plane, scatter};
use crate::chapters::runtime::control::STEP;
use crate::chapters::runtime::jobs::{Task, runner};
use crate::chapters::runtime::{Control, Demo, Stage};
use crate::learn::ensemble::bootstrap::Draw;
use crate::learn::ensemble::forest::{Forest, ForestPlan, Member, OutOfBag};
use crate::learn::metrics::accuracy;
use crate::learn::model::Predictor;
use crate::learn::problem::Problem;
use crate::learn::tree::cart::Cart;
use crate::numeric::vector::position_of_max;
use crate::numeric::{Matrix, row};
use crate::say;
use crate::scene::{Axis, Ink, Mark, Panel, Reach, Scene, Target, Ticks};
use crate::simulate::stocks::Pattern;
use crate::text::{Result, Text};

const TREES: usize = 50;
const TREES_A_JOB: usize = 5;
/// Larger trees are not offered for a closer look, as their regions are too small to see.
const MOST_REVEALED_LEAVES: usize = 80;
const ENSEMBLES: [(&str, &str, Ink); 2] = [
    ("panel.bagging", "bagging_accuracy", Ink::Series(4)),
    ("panel.forest", "forest_accuracy", Ink::Series(3)),
];

const fn preset(id: &'static str, pattern: Pattern) -> Preset {
    Preset::new(id, &["value", "roe_growth"], pattern, 0.6).extremes(100)
}

pub const DEMO: Demo = Demo {
    id: "bagging/forest",
    method_file: "learn/ensemble/forest.rs",
    needs: Needs {
        goal: Goal::Classes(2),
        drawn: 2,
        presets: &[
            preset("line", Pattern::Linear(&[0.8, 0.6])),
            preset("bend", Pattern::Bend),
            preset("xor", Pattern::Cross),
        ],
        testing: Testing::HeldOut,
        most_rows: 20_000,
        standardises: false,
        ..Needs::USUAL
    },
    controls: &[
        Control::whole(STEP, TREES, [1, TREES]),
        Control::choice("factor_draw", &["per_split", "per_tree"]),
        Control::toggle("adaboost", false),
        Control::whole("max_depth", 12, [1, 12]).folded(),
        TRUTH,
    ],
    show: |stage| Box::pin(show(stage)),
    job: Some(runner::<Planting>),
};

/// The training rows, and the plans for bagging and for the forest. Each job grows a few trees of both.
#[derive(Serialize, Deserialize)]
struct Planting {
    x: Matrix,
    y: Vec<f64>,
    plans: [ForestPlan; 2],
}

impl Task for Planting {
    type Output = Result<[Vec<Member>; 2]>;

    fn job_count(&self) -> usize {
        TREES / TREES_A_JOB
    }

    fn is_quick(&self) -> bool {
        self.x.len() < 1000
    }

    async fn run(&self, index: usize) -> Self::Output {
        let mut grown = [Vec::new(), Vec::new()];
        for (plan, members) in self.plans.iter().zip(&mut grown) {
            plan.grow(
                Problem::new(&self.x, &self.y)?,
                index * TREES_A_JOB..(index + 1) * TREES_A_JOB,
                &mut |member| members.push(member),
            )
            .await?;
        }
        Ok(grown)
    }
}

/// One kind's members, and its out-of-bag error in percent as each is added.
struct Ensemble {
    members: Vec<Member>,
    errors: Vec<f64>,
}

fn assemble<'a>(
    planting: &Planting,
    labels: &[f64],
    jobs: impl Iterator<Item = &'a [Vec<Member>; 2]> + Clone,
) -> [Ensemble; 2] {
    [0, 1].map(|kind| {
        let members: Vec<Member> =
            jobs.clone().flat_map(|grown| grown[kind].iter().cloned()).collect();
        let mut out_of_bag = OutOfBag::new(planting.y.len(), labels.len());
        let error_with = |member: &Member| {
            out_of_bag.add_member(&planting.x, member);
            100.0 * (1.0 - out_of_bag.score(labels, &planting.y).0)
        };
        Ensemble { errors: members.iter().map(error_with).collect(), members }
    })
}

async fn show(stage: Stage) -> Result<Scene> {
    let data = stage.data().await?;
    let (rows, factors, cart) =
        (data.part(false), data.factors(), Cart::CLASSIFIER.with_depth(stage.whole("max_depth")));
    let few = ((factors as f64).sqrt() as usize).max(1);
    let bagging = ForestPlan {
        cart,
        rows: Draw::bootstrap(rows.y.len()),
        factors: Draw::distinct(factors),
        seed: stage.seed(),
    };
    let forest = match stage.choice("factor_draw") {
        "per_split" => ForestPlan { cart: Cart { tried: Some(few), ..cart }, ..bagging },
        _ => ForestPlan { factors: Draw::distinct(few), ..bagging },
    };
    let planting = Planting { x: rows.x, y: rows.y, plans: [bagging, forest] };
    let single = stage
        .keep(
            "single",
            &["max_depth"],
            cart.fit(Problem::new(&planting.x, &planting.y)?, stage.seed()),
        )
        .await?;
    let (tree, labels) = &*single;

    let mut scene = data.sliced_scene();
    scene.is_compact = true;
    let mut alone = scatter::panel(&data, say!("panel.one_tree"));
    alone.marks = TreeView::new(tree, &data, &alone, None).fills();
    add_model(
        &mut scene,
        &stage,
        &data,
        alone,
        "tree_accuracy",
        &Forest::of_one(tree.clone(), labels.clone(), factors),
    );
    let grow_all = async {
        // Until every job is in, only the unbroken run of first jobs is shown.
        let partial = |jobs: &[Option<_>]| {
            let done = jobs.iter().map_while(|job: &Option<Result<_>>| job.as_ref()?.as_ref().ok());
            let (mut scene, ensembles) = (scene.clone(), assemble(&planting, labels, done));
            add_ensembles(&mut scene, &stage, &data, labels, &ensembles);
            add_out_of_bag(&mut scene, &stage, &data, &ensembles);
            scene
        };
        let jobs =
            stage.spread(&planting, partial).await.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(assemble(&planting, labels, jobs.iter()))
    };
    let ensembles = stage.keep("ensembles", &["max_depth", "factor_draw"], grow_all).await?;
    add_ensembles(&mut scene, &stage, &data, labels, &ensembles);
    if stage.is_on("adaboost") {
        let run = stage
            .keep(
                "adaboost",
                &[],
                adaboost::run(&planting.x, &planting.y, Learner::Stump, TREES, stage.seed()),
            )
            .await?;
        let mut model = run.model.clone();
        model.rounds.truncate(stage.step());
        let panel = plane::shaded(&data, say!("control.adaboost"), |grid| {
            model.tally(grid, model.rounds.len(), &mut |_| ())
        });
        add_model(&mut scene, &stage, &data, panel, "adaboost_accuracy", &model);
    }
    add_out_of_bag(&mut scene, &stage, &data, &ensembles);
    scene
        .notices
        .extend(data.about.time_name.as_ref().map(|_| say!("notice.out_of_bag_ignores_time")));
    Ok(scene)
}

fn add_model(
    scene: &mut Scene,
    stage: &Stage,
    data: &Dataset,
    mut panel: Panel,
    readout: &str,
    model: &dyn Predictor,
) {
    plane::add_true_boundary(&mut panel, data, stage);
    let first_point = panel.marks.len();
    scatter::add_editable_points(&mut panel, data);
    panel.marks[first_point..].iter_mut().for_each(|mark| *mark = mark.clone().size(2.2));
    if !scene.panels.is_empty() {
        (panel.y.label, panel.y.ticks) = (Text::Empty, Ticks::None);
        if let Some(votes) =
            model.probabilities(&data.rows.x).filter(|_| readout != "adaboost_accuracy")
        {
            for (index, target) in
                panel.targets.iter_mut().filter(|target| target.reach == Reach::Point).enumerate()
            {
                let class = position_of_max(row(&votes, index));
                target.tip = say!(
                    "tip.votes",
                    row = &target.tip,
                    share = Text::Percent(votes[[index, class]]),
                    class = &data.about.classes[class].name
                );
                target.reach = Reach::Handle;
            }
        }
    } else {
        panel.weight = 1.16;
    }
    scene.panels.push(panel);
    let test = data.part(true);
    scene.read_out(readout, Text::Percent(accuracy(&test.y, &model.predict(&test.x))));
}

fn trees_shown(stage: &Stage, ensembles: &[Ensemble; 2]) -> usize {
    stage.step().min(ensembles[0].members.len())
}

fn add_ensembles(
    scene: &mut Scene,
    stage: &Stage,
    data: &Dataset,
    labels: &[f64],
    ensembles: &[Ensemble; 2],
) {
    let count = trees_shown(stage, ensembles);
    for (ensemble, (name, readout, _)) in ensembles.iter().zip(ENSEMBLES) {
        if count == 0 {
            scene.panels.push(scatter::panel(data, say!(name)));
            continue;
        }
        let mut forest = Forest::new(labels.to_vec(), data.factors());
        ensemble.members[..count].iter().for_each(|member| forest.add(member.tree.clone()));
        add_model(
            scene,
            stage,
            data,
            plane::shaded(data, say!(name), |grid| forest.average(grid)),
            readout,
            &forest,
        );
    }
}

fn add_out_of_bag(scene: &mut Scene, stage: &Stage, data: &Dataset, ensembles: &[Ensemble; 2]) {
    let count = trees_shown(stage, ensembles);
    let errors = [0, 1].map(|kind| {
        let (name, _, ink) = ENSEMBLES[kind];
        Curve::by_step(say!(name), ink, 1, ensembles[kind].errors.iter().copied())
    });
    let across = Axis::new(say!("axis.trees"), [0.5, TREES as f64 + 0.5]).with(Ticks::Whole);
    let mut panel =
        curves::panel(say!("panel.out_of_bag"), across, say!("axis.error"), &errors, count as f64);
    panel.weight = 1.2;
    for number in 0..count {
        let column = [[number as f64 + 0.5, panel.y.min], [number as f64 + 1.5, panel.y.max]];
        let reveals = ensembles.iter().zip(1..).flat_map(|(ensemble, at)| {
            one_tree(data, &scene.panels[at], &ensemble.members[number])
                .into_iter()
                .map(move |mark| (at, mark))
        });
        panel.targets.push(Target {
            reveals: reveals.collect(),
            ..Target::area(column, say!("tip.tree", number = number + 1))
        });
    }
    scene.panels.push(panel);
    scene.read_out(
        "out_of_bag_accuracy",
        Text::Percent(
            count.checked_sub(1).map_or(f64::NAN, |last| 1.0 - ensembles[1].errors[last] / 100.0),
        ),
    );
}

/// One member's regions, over a veil that hides the ensemble's.
fn one_tree(data: &Dataset, panel: &Panel, member: &Member) -> Vec<Mark> {
    if member.tree.leaves() > MOST_REVEALED_LEAVES {
        return Vec::new();
    }
    let veil =
        Mark::rectangle([[panel.x.min, panel.y.min], [panel.x.max, panel.y.max]], Ink::Paper)
            .opacity(0.85);
    [veil]
        .into_iter()
        .chain(
            TreeView::new(&member.tree, data, panel, None)
                .fills()
                .into_iter()
                .map(|fill| fill.opacity(0.35)),
        )
        .collect()
}
