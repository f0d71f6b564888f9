//! What the prose says of the figures is true of them.

use crate::harness::{english, keys, readout, show};

fn at(link: &str, id: &str) -> f64 {
    readout(&show(link), id)
}

#[test]
fn a_line_misses_a_hump_and_no_hand_beats_it() {
    assert!(
        at("regression/least-squares?dataset=hump", "r2") < 0.02
            && at("regression/least-squares", "r2") > 0.15
    );
    assert!(
        at("regression/least-squares?line=hand", "mse")
            > at("regression/least-squares?line=hand", "least_mse")
    );
}

#[test]
fn descent_crawls_converges_or_diverges_with_its_rate() {
    let excess = |query: &str, id: &str| {
        let scene = show(&format!("regression/descent?{query}"));
        readout(&scene, id) / readout(&scene, "least_mse") - 1.0
    };
    assert!(excess("rate=0.005", "mse_batch") > 0.2 && excess("", "mse_batch") < 0.01);
    assert_eq!(keys(&show("regression/descent?rate=0.6").alerts), ["alert.diverged"; 3]);
    assert!(excess("centred=true&rate=0.5&step=1", "mse_batch") < 1e-12);
    let curve = "dataset=saturating&curve=tanh";
    assert!(excess(&format!("{curve}&start_a=2.3&start_b=2.2&step=8"), "mse_gauss_newton") < 1e-4);
    assert!(
        english(&show(&format!("regression/descent?{curve}&start_a=0.3&start_b=2.4")).alerts[0])
            .starts_with("Gauss-Newton diverged")
    );
    for start in ["", "&start_a=0.3&start_b=2.4", "&start_a=-1&start_b=2.4"] {
        assert!(excess(&format!("{curve}{start}"), "mse_levenberg_marquardt") < 1e-9, "{start}");
    }
}

#[test]
fn only_l1_makes_zeros_and_the_net_shares_between_twins() {
    for seed in 1..=5 {
        assert!(at(&format!("regression/penalties?seed={seed}"), "nonzero") < 8.0);
        assert_eq!(
            at(&format!("regression/penalties?seed={seed}&penalty=ridge&alpha=100"), "nonzero"),
            8.0
        );
        let gap = |query: &str| {
            let rows = &show(&format!("regression/penalties?dataset=twins&seed={seed}&{query}"))
                .tables[0]
                .rows;
            (rows[1][1].value().unwrap() - rows[2][1].value().unwrap()).abs()
        };
        assert!(gap("penalty=elastic_net") < gap("alpha=0.05"));
    }
}

#[test]
fn separation_is_reported_and_a_penalty_ends_it() {
    assert!(at("logit/probability", "impossible") > 0.0);
    assert_eq!(keys(&show("logit/probability?dataset=separated").alerts), ["warning.separation"]);
    assert!(show("logit/probability?dataset=separated&l2=true&c=1").alerts.is_empty());
    assert!(show("logit/probability?dataset=separated&edits=0:add:1:-1.5:1").alerts.is_empty());
}

#[test]
fn separate_cumulative_models_can_cross() {
    assert_eq!(
        keys(&show("logit/multiclass?method=cumulative&dataset=fan").notices),
        ["notice.crossed"]
    );
}

#[test]
fn a_higher_c_narrows_the_street() {
    for id in ["margin_width", "support_vectors"] {
        assert!(at("svm/margin?c=0.01", id) > 2.0 * at("svm/margin?c=100", id));
    }
    assert_eq!(at("svm/margin?dataset=separated&c=100", "slack"), 0.0);
}

#[test]
fn lifting_parts_what_a_line_cannot() {
    for (dataset, seed) in
        ["rings", "xor"].into_iter().flat_map(|dataset| (1..=5).map(move |seed| (dataset, seed)))
    {
        let scene = show(&format!("svm/lift?dataset={dataset}&seed={seed}"));
        assert!(
            readout(&scene, "flat_accuracy") < 0.8 && readout(&scene, "lifted_accuracy") > 0.97,
            "{dataset} {seed}"
        );
    }
}

#[test]
fn a_sharp_kernel_overfits_and_a_wide_tube_rests_on_few() {
    let sharp = show("svm/kernels?gamma=30&c=100");
    assert!(
        readout(&sharp, "train_accuracy") > 0.97
            && readout(&sharp, "test_accuracy") < at("svm/kernels", "test_accuracy") - 0.1
    );
    assert!(
        at("svm/tube?epsilon=1.5", "support_vectors") < 0.25 * at("svm/tube", "support_vectors")
    );
}
