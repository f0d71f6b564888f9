//! A tree seen two ways: as regions of the plane, and as a diagram.

use super::Dataset;
use crate::learn::tree::Tree;
use crate::learn::tree::oblique::Combinations;
use crate::numeric::vector::position_of_max;
use crate::say;
use crate::scene::geometry::{clip_by, closed};
use crate::scene::{Axis, Form, Glyph, Ink, Mark, Panel, Point, Reach, Target};
use crate::text::{Text, number};

/// The control that holds the node at the top of the diagram.
pub const ZOOM: &str = "zoom";
/// The diagram unfolds this many ends, and this many levels, and folds the rest.
const MOST_TIPS: usize = 8;
const MOST_LEVELS: usize = 4;

pub struct TreeView<'a> {
    tree: &'a Tree,
    data: &'a Dataset,
    combinations: Option<&'a Combinations>,
    /// Each node's part of the panel, which is empty if the slice misses it.
    regions: Vec<Vec<Point>>,
}

impl<'a> TreeView<'a> {
    pub fn new(
        tree: &'a Tree,
        data: &'a Dataset,
        plane: &Panel,
        combinations: Option<&'a Combinations>,
    ) -> Self {
        let (x, y) = (&plane.x, &plane.y);
        let corners = [[x.min, y.min], [x.max, y.min], [x.max, y.max], [x.min, y.max]];
        let at_corners = data.slice(&corners);
        let at_corners = combinations
            .map_or_else(|| at_corners.clone(), |combinations| combinations.extend(&at_corners));
        let mut regions = vec![Vec::new(); tree.nodes.len()];
        regions[0] = corners.to_vec();
        for (index, node) in tree.nodes.iter().enumerate() {
            let Some([left, right]) = node.children() else { continue };
            // Any column is linear across the plane, so three corners give it everywhere.
            let [origin, along, _, above] = [0, 1, 2, 3].map(|corner| {
                at_corners[[corner, node.question.factor as usize]] - node.question.threshold
            });
            let excess = |[u, v]: Point| {
                origin + (along - origin) * x.share_of(u) + (above - origin) * y.share_of(v)
            };
            (regions[left], regions[right]) = (
                clip_by(&regions[index], &|point| -excess(point)),
                clip_by(&regions[index], &excess),
            );
        }
        Self { tree, data, combinations, regions }
    }

    /// A node's colour, and from 0 to 1 how strongly it leans that way.
    fn lean(&self, node: usize) -> (Ink, f64) {
        let value = self.tree.value(node);
        if !self.data.has_classes() {
            let z = self.data.target_scale().apply(value[0]);
            return (if z > 0.0 { Ink::Up } else { Ink::Down }, z.abs().min(1.0));
        }
        let (class, even) = (position_of_max(value), 1.0 / value.len() as f64);
        (self.data.about.classes[class].ink, (value[class] - even) / (1.0 - even))
    }

    fn leaves(&self) -> impl Iterator<Item = usize> {
        (0..self.regions.len())
            .filter(|&node| self.tree.nodes[node].left == 0 && !self.regions[node].is_empty())
    }

    pub fn fills(&self) -> Vec<Mark> {
        let fill = |leaf: usize| {
            Mark::area(self.regions[leaf].clone(), self.lean(leaf).0)
                .opacity(0.04 + 0.2 * self.lean(leaf).1)
        };
        self.leaves().map(fill).collect()
    }

    /// Where each split cuts its own region.
    pub fn cuts(&self, ink: Ink) -> Mark {
        let cut = |[left, right]: [usize; 2]| {
            let is_shared = |point: &&Point| self.regions[right].contains(point);
            let mut ends = self.regions[left].iter().filter(is_shared);
            Some([*ends.next()?, *ends.next_back()?])
        };
        Mark::segments(
            self.tree.nodes.iter().filter_map(|node| cut(node.children()?)).collect(),
            ink,
        )
    }

    pub fn outline(&self, node: usize, ink: Ink) -> Mark {
        Mark::line(closed(self.regions[node].clone()), ink).width(2.5)
    }

    pub fn add_regions(&self, plane: &mut Panel) {
        plane.marks.extend(self.fills());
        plane.add(self.cuts(Ink::Text).width(1.1).opacity(0.75).legend(say!("legend.splits")));
    }

    fn question(&self, node: usize) -> Vec<Text> {
        let question = self.tree.nodes[node].question;
        let (names, factor) = (&self.data.about.factor_names, question.factor as usize);
        let subject = match self.combinations.filter(|_| factor >= names.len()) {
            Some(Combinations { multiples, .. }) => {
                let multiple = multiples[factor - names.len()];
                say!(
                    "label.combination",
                    sign = if multiple < 0.0 { "−" } else { "+" },
                    multiple = multiple.abs()
                )
            }
            None => names[factor].clone(),
        };
        vec![subject, say!("label.at_most_value", value = number::rounded(question.threshold, 3))]
    }

    fn describe(&self, node: usize) -> Text {
        let (value, rows) = (self.tree.value(node), self.tree.records[node].rows as usize);
        let class = position_of_max(value);
        let contents = match self.data.about.classes.get(class) {
            Some(likeliest) => say!(
                "tip.node_of_classes",
                rows = rows,
                share = Text::Percent(value[class]),
                class = &likeliest.name
            ),
            None => say!("tip.node_of_numbers", rows = rows, mean = value[0]),
        };
        match &self.tree.nodes[node].children().map(|_| self.question(node)).unwrap_or_default()[..]
        {
            [subject, test] => {
                say!("tip.question", contents = contents, subject = subject, test = test)
            }
            _ => contents,
        }
    }

    /// Draws the tree from node `top` down as panel 1, linked to the plane, which is panel 0.
    pub fn diagram(&self, top: usize, plane: &mut Panel) -> Panel {
        let top = if self.tree.nodes.get(top).is_some_and(|node| node.left != 0) { top } else { 0 };
        let Unfolded { places, is_open, tips } = Unfolded::new(self.tree, top);
        let mut panel =
            Panel::new(say!("panel.tree"), Axis::hidden([0.0, 1.0]), Axis::hidden([0.0, 1.0]));
        panel.y.label = say!("axis.yes_left");
        let shown: Vec<(usize, Point)> =
            places.iter().enumerate().filter_map(|(node, place)| Some((node, (*place)?))).collect();
        let share = |node: usize| {
            (f64::from(self.tree.records[node].rows) / f64::from(self.tree.records[top].rows))
                .sqrt()
        };
        for &(node, at) in shown.iter().filter(|(node, _)| is_open[*node]) {
            for child in self.tree.nodes[node].children().into_iter().flatten() {
                let link =
                    Mark::line([at].into_iter().chain(places[child]).collect(), self.lean(child).0);
                panel.add(link.width(1.0 + 7.0 * share(child)).opacity(0.3));
            }
        }
        for &(node, at) in &shown {
            let (ink, strength) = self.lean(node);
            let mut target = Target::new(at, Reach::Handle, self.describe(node));
            if is_open[node] {
                let gaps = shown
                    .iter()
                    .filter(|(other, place)| *other != node && place[1] == at[1])
                    .map(|(other, place)| {
                        (place[0] - at[0]).abs() * if is_open[*other] { 0.97 } else { 1.5 }
                    });
                let room = gaps.fold(2.0 * at[0].min(1.0 - at[0]), f64::min).min(0.45);
                panel.add(
                    Mark::new(Form::Tag { at, lines: self.question(node), room }, ink)
                        .opacity(0.15 * strength)
                        .data(say!("panel.tree")),
                );
            } else {
                let is_folded = self.tree.nodes[node].left != 0;
                let glyph = if is_folded { Glyph::Diamond } else { Glyph::Circle };
                panel.add(Mark::points(vec![at], glyph, Ink::Paper).size(7.5));
                panel.add(
                    Mark::points(vec![at], glyph, ink).size(7.5).opacity(0.35 + 0.65 * strength),
                );
                panel.add(Mark::caption(
                    [at[0], at[1] - 0.07],
                    Text::from(self.tree.records[node].rows as usize),
                    1.0 / tips as f64,
                    Ink::Muted,
                ));
                if is_folded {
                    panel.add(
                        Mark::points(Vec::new(), Glyph::Diamond, Ink::Muted)
                            .legend(say!("legend.folded")),
                    );
                    panel.add(Mark::caption(at, "+".into(), 1.0, Ink::Paper));
                    target = target.setting(&[(ZOOM, node as f64)]);
                }
                self.link_region(plane, node, at);
            }
            panel
                .targets
                .push(Target { reveals: vec![(0, self.outline(node, Ink::Series(4)))], ..target });
        }
        if top > 0 {
            plane.add(
                self.outline(top, Ink::Series(4)).dashed().width(1.8).legend(say!("legend.zoomed")),
            );
            // The way back sits in the corner that the top question leaves free.
            let corner = if places[top].is_some_and(|at| at[0] < 0.5) { 0.89 } else { 0.11 };
            panel.add(
                Mark::new(
                    Form::Tag {
                        at: [corner, 0.95],
                        lines: vec![say!("label.whole_tree")],
                        room: 0.22,
                    },
                    Ink::Series(4),
                )
                .opacity(0.1),
            );
            panel.targets.push(
                Target::area(
                    [[corner - 0.11, 0.9], [corner + 0.11, 1.0]],
                    say!("label.whole_tree"),
                )
                .setting(&[(ZOOM, 0.0)]),
            );
        }
        panel
    }

    /// Pointing at a region rings its node. A slanted region has no box to point at.
    fn link_region(&self, plane: &mut Panel, node: usize, in_diagram: Point) {
        if self.combinations.is_none() && !self.regions[node].is_empty() {
            let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
                crate::numeric::stats::extent(self.regions[node].iter().map(|point| point[axis]))
            });
            let ring = Mark::points(vec![in_diagram], Glyph::Ring, Ink::Text).size(12.0).width(2.0);
            plane.targets.push(Target {
                reveals: vec![(1, ring)],
                ..Target::area([[left, bottom], [right, top]], self.describe(node))
            });
        }
    }
}

/// Which nodes the diagram shows, and where.
struct Unfolded {
    places: Vec<Option<Point>>,
    is_open: Vec<bool>,
    tips: usize,
}

impl Unfolded {
    /// Opens splits in the order that they were made, so that a growing tree never refolds.
    fn new(tree: &Tree, top: usize) -> Self {
        let (depths, mut is_open, mut tips) =
            (tree.depths(), vec![false; tree.nodes.len()], vec![top]);
        let can_open =
            |node: usize| tree.nodes[node].left != 0 && depths[node] - depths[top] < MOST_LEVELS;
        while let Some(at) = (0..tips.len())
            .filter(|&at| can_open(tips[at]))
            .min_by_key(|&at| tree.nodes[tips[at]].left)
            .filter(|_| tips.len() < MOST_TIPS)
        {
            is_open[tips[at]] = true;
            tips.splice(at..=at, tree.nodes[tips[at]].children().into_iter().flatten());
        }
        let height =
            |node: usize| 0.92 - 0.8 * (depths[node] - depths[top]) as f64 / MOST_LEVELS as f64;
        let mut places = vec![None; tree.nodes.len()];
        tips.iter().enumerate().for_each(|(rank, &tip)| {
            places[tip] = Some([(rank as f64 + 0.5) / tips.len() as f64, height(tip)])
        });
        for node in (0..places.len()).rev().filter(|&node| is_open[node]) {
            let across = tree.nodes[node]
                .children()
                .into_iter()
                .flatten()
                .filter_map(|child| places[child])
                .map(|place| 0.5 * place[0])
                .sum();
            places[node] = Some([across, height(node)]);
        }
        Self { places, is_open, tips: tips.len() }
    }
}
