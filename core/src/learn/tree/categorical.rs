//! Questions about categories, and how much each one tells.
//!
//! CART asks yes-or-no questions. C4.5 gives every category a branch of its own, which tends to
//! gain more just by making more groups. So it divides the gain by the entropy of the groups'
//! sizes: the gain ratio. Quinlan (1993).

use super::criterion::Impurity;

#[derive(Clone, Copy, PartialEq)]
pub enum Ask {
    /// Two branches: this category, and the rest.
    Is { factor: usize, category: usize },
    /// One branch a category.
    Which { factor: usize },
}

/// A row's category under each factor, and its class.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub categories: &'a [usize],
    pub class: usize,
}

pub struct Worth {
    pub gain: f64,
    /// NaN for a question that leaves all cases together.
    pub ratio: f64,
}

pub fn impurity_of(cases: &[Case], measure: Impurity) -> f64 {
    let classes = cases.iter().map(|case| case.class + 1).max().unwrap_or(0);
    let counts: Vec<f64> = (0..classes)
        .map(|class| cases.iter().filter(|case| case.class == class).count() as f64)
        .collect();
    measure.of(&counts)
}

impl Ask {
    /// The branches that get any case. A branch is known by its category, or by 0 for yes and 1 for no.
    pub fn divide<'a>(self, cases: &[Case<'a>]) -> Vec<(usize, Vec<Case<'a>>)> {
        let branch_of = |case: &Case| match self {
            Self::Is { factor, category } => usize::from(case.categories[factor] != category),
            Self::Which { factor } => case.categories[factor],
        };
        let members = |branch: usize| {
            (
                branch,
                cases.iter().filter(|case| branch_of(case) == branch).copied().collect::<Vec<_>>(),
            )
        };
        (0..=cases.iter().map(branch_of).max().unwrap_or(0))
            .map(members)
            .filter(|(_, members)| !members.is_empty())
            .collect()
    }

    pub fn worth(self, cases: &[Case], measure: Impurity) -> Worth {
        let branches = self.divide(cases);
        let shares: Vec<f64> =
            branches.iter().map(|(_, members)| members.len() as f64 / cases.len() as f64).collect();
        let after: f64 = branches
            .iter()
            .zip(&shares)
            .map(|((_, members), share)| share * impurity_of(members, measure))
            .sum();
        let gain =
            Some(impurity_of(cases, measure) - after).filter(|&gain| gain > 1e-12).unwrap_or(0.0);
        Worth { gain, ratio: gain / Impurity::Entropy.of(&shares) }
    }
}
