//! Properties of the tree engine and the neighbour searches.

use alphaglass::chapters::kit::tree_view::TreeView;
use alphaglass::chapters::kit::{load_shipped, scatter};
use alphaglass::learn::ensemble::bootstrap::Draw;
use alphaglass::learn::ensemble::buckets::bucket_stump;
use alphaglass::learn::ensemble::forest::ForestPlan;
use alphaglass::learn::ensemble::xgboost::Xgboost;
use alphaglass::learn::model::Predictor;
use alphaglass::learn::neighbours::knn::Knn;
use alphaglass::learn::neighbours::metric::Metric;
use alphaglass::learn::problem::Problem;
use alphaglass::learn::tree::cart::{Cart, Target};
use alphaglass::learn::tree::criterion::Impurity;
use alphaglass::learn::tree::exact::sort_columns;
use alphaglass::numeric::slices::finish;
use alphaglass::numeric::vector::difference;
use alphaglass::numeric::{Matrix, rows, stats};
use alphaglass::scene::{Action, Form};
use proptest::prelude::*;

use crate::harness::{seeded, state};
use crate::methods::{classes_of, draw};

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_split_is_the_best_that_brute_force_finds(seed: u32, height in 4..90usize, classes in 2..5usize, is_entropy: bool) {
        let (x, y) = draw(seed, height, 3);
        let (x, labels) = (x.mapv(|value| (2.0 * value).round()), classes_of(&y, classes));
        let impurity = if is_entropy { Impurity::Entropy } else { Impurity::Gini };
        let weights: Vec<f64> = y.iter().map(|y| 0.1 + y.abs()).collect();
        let problem = Problem::new(&x, &labels).unwrap().weighted(Some(&weights)).unwrap();
        let (tree, _) = finish(Cart { impurity: Some(impurity), ..Cart::CLASSIFIER }.fit(problem, seed)).unwrap();
        let mixed = |members: &[usize]| {
            let totals: Vec<f64> = (0..classes).map(|class| members.iter().filter(|&&row| labels[row] == class as f64).map(|&row| weights[row]).sum()).collect();
            if members.is_empty() { 0.0 } else { totals.iter().sum::<f64>() * impurity.of(&totals) }
        };
        let mut members = vec![(0..height).collect::<Vec<_>>(); tree.nodes.len()];
        for (index, node) in tree.nodes.iter().enumerate() {
            let (Some([left, right]), here) = (node.children(), members[index].clone()) else { continue };
            let divide = |factor: usize, threshold: f64| -> (Vec<usize>, Vec<usize>) { here.iter().partition(|&&row| x[[row, factor]] <= threshold) };
            let gain = |(left, right): &(Vec<usize>, Vec<usize>)| mixed(&here) - mixed(left) - mixed(right);
            let best = here.iter().flat_map(|&row| (0..3).map(move |factor| (row, factor))).map(|(row, factor)| gain(&divide(factor, x[[row, factor]]))).fold(0.0, f64::max);
            let chosen = divide(node.question.factor as usize, node.question.threshold);
            prop_assert!((gain(&chosen) - best).abs() < 1e-9 && (tree.records[index].gain - best).abs() < 1e-9);
            (members[left], members[right]) = chosen;
        }
    }

    #[test]
    fn with_a_bin_for_every_value_the_histogram_search_is_exact(seed: u32, height in 20..300usize) {
        let (x, y) = draw(seed, height, 10);
        let x = x.mapv(|value| if (0.2..0.4).contains(&value) { f64::NAN } else { (8.0 * value).round() });
        let [binned, exact] = [Some(256), None].map(|max_bins| {
            let settings = Xgboost { rounds: 1, max_depth: Some(4), min_child_weight: 5.0, max_bins, ..Xgboost::default() };
            let model = finish(settings.fit(Problem::with_gaps(&x, &y).unwrap())).unwrap();
            model.predict(&x)
        });
        prop_assert!(difference(&binned, &exact).iter().all(|gap| gap.abs() < 1e-9));
    }

    #[test]
    fn a_costlier_leaf_prunes_the_same_tree_further(seed: u32, alpha in 1e-4..0.05) {
        let (x, y) = draw(seed, 120, 2);
        let (tree, _) = finish(Cart::REGRESSOR.fit(Problem::new(&x, &y).unwrap(), seed)).unwrap();
        prop_assert_eq!(tree.leaves(), 120);
        prop_assert_eq!(tree.pruned(alpha).pruned(3.0 * alpha), tree.pruned(3.0 * alpha));
        prop_assert_eq!(tree.after_splits(7).leaves(), 8);
    }

    #[test]
    fn every_search_finds_the_same_neighbours(seed: u32, height in 9..200usize, width in 1..14usize, offset in prop::sample::select(&[0.0, 1e9][..]), unit in prop::sample::select(&[1e-30, 1.0, 1e30][..])) {
        // Coarse values make many ties, and one column is far larger than the others.
        let spoil = |x: Matrix| Matrix::from_shape_fn(x.dim(), |(i, j)| unit * (offset + (2.0 * x[[i, j]]).round() * if j == 3 { 1e5 } else { 1.0 }));
        let ((x, y), mut queries) = (draw(seed, height, width), spoil(draw(seed ^ 1, 10, width).0));
        queries[[0, 0]] = 1e100;
        let x = spoil(x);
        for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev] {
            for uses_tree in [true, false] {
                let model = Knn { is_classifier: false, neighbours: 9, metric, uses_tree: Some(uses_tree), leaf_size: 4, ..Knn::CLASSIFIER }.fit(Problem::new(&x, &y).unwrap()).unwrap();
                model.search(&queries, &mut |query, found| {
                    let distances: Vec<f64> = rows(&x).map(|row| metric.length(&difference(row, &queries.row(query).to_vec()))).collect();
                    let expected: Vec<f64> = stats::sorted(&distances)[..9].to_vec();
                    assert_eq!(found.iter().map(|neighbour| distances[neighbour.row as usize]).collect::<Vec<_>>(), expected);
                });
            }
        }
    }
}

#[test]
fn a_forest_is_the_same_however_it_is_divided() {
    let (x, y) = draw(1, 80, 4);
    let plan = ForestPlan {
        cart: Cart { tried: Some(2), ..Cart::REGRESSOR },
        rows: Draw::bootstrap(80),
        factors: Draw::distinct(3),
        seed: 5,
    };
    let grown = |parts: &[[usize; 2]]| {
        let mut trees = Vec::new();
        parts.iter().for_each(|&[from, to]| {
            finish(plan.grow(Problem::new(&x, &y).unwrap(), from..to, &mut |member| {
                trees.push(member.tree)
            }))
            .unwrap()
        });
        trees
    };
    assert_eq!(grown(&[[0, 9]]), grown(&[[0, 1], [1, 5], [5, 9]]));
    assert_ne!(grown(&[[0, 1]]), grown(&[[1, 2]]));
}

#[test]
fn a_bucket_stump_votes_by_quintile_on_the_best_factor() {
    let x =
        Matrix::from_shape_fn((10, 2), |(row, factor)| if factor == 1 { row as f64 } else { 1.0 });
    let (y, weights) = (
        [0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0, 1.0, 0.0, 0.0],
        [1.0, 1.0, 1.0, 1.0, 3.0, 1.0, 1.0, 1.0, 1.0, 1.0],
    );
    let stump = bucket_stump(
        &finish(sort_columns(&x)),
        &Target::new(Problem::new(&x, &y).unwrap(), true).unwrap(),
        &weights,
    );
    assert_eq!(
        rows(&x).map(|row| stump.value(stump.leaf_of(row))[1]).collect::<Vec<_>>(),
        [0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn every_split_of_a_deep_tree_can_be_reached_by_opening_folds() {
    let data = finish(load_shipped(&state("trees/prune?realistic=true"))).unwrap();
    let rows = data.part(false);
    let (tree, _) =
        finish(Cart::CLASSIFIER.fit(Problem::new(&rows.x, &rows.y).unwrap(), 1)).unwrap();
    let (mut tops, mut questions) = (vec![0], 0);
    while let Some(top) = tops.pop() {
        let mut plane = scatter::panel(&data, Default::default());
        let diagram = TreeView::new(&tree, &data, &plane, None).diagram(top, &mut plane);
        questions += diagram
            .marks
            .iter()
            .filter(|mark| matches!(&mark.form, Form::Tag { lines, .. } if lines.len() == 2))
            .count();
        let opened = diagram.targets.iter().filter_map(|target| {
            if let Action::Set(values) = &target.action { Some(values[0].1 as usize) } else { None }
        });
        tops.extend(opened.filter(|&node| node > 0));
        crate::sweep::check_scene(
            &crate::harness::show(&format!(
                "trees/prune?realistic=true&leaf_cost=0.001&zoom={top}"
            )),
            "trees/prune",
            "zoomed",
        );
    }
    assert!(tree.depth() > 8 && questions == tree.leaves() - 1);
}
