//! Drawing and exporting.

use alphaglass::scene::draw::{self, backend};
use alphaglass::scene::{Axis, Field, Panel, csv};
use alphaglass::text::Text;
use proptest::prelude::*;

use crate::demos::{scattered, table};
use crate::harness::{look, seeded, upload, words};

#[test]
fn outlines_enclose_the_right_area_with_holes_and_borders() {
    let panel = Panel::new(Text::Empty, Axis::hidden([-1.0, 1.0]), Axis::hidden([-1.0, 1.0]));
    let area = |value: fn(f64) -> f64| {
        let outlines = Field::sample(&panel, |[x, y]| value(x.hypot(y))).outlines(0.0);
        let edges =
            outlines.iter().flat_map(|outline| outline.iter().zip(outline.iter().cycle().skip(1)));
        4.0 * edges.map(|(a, b)| 0.5 * (a.at[0] * b.at[1] - b.at[0] * a.at[1])).sum::<f64>()
    };
    let pi = std::f64::consts::PI;
    assert!((area(|radius| 0.2 - (radius - 0.6).abs()) - pi * (0.64 - 0.16)).abs() < 0.01);
    assert!((area(|radius| radius - 0.5) - (4.0 - pi * 0.25)).abs() < 0.01);
    assert_eq!([area(|_| 1.0), area(|_| -1.0)].map(f64::round), [4.0, 0.0]);
}

#[test]
fn a_readers_names_stay_text_in_exports() {
    let file = table("<script>alert(1)</script>,=cmd|calc!A0", 9, |row| {
        format!("{},{}", scattered(row, 0), scattered(row, 1))
    });
    let (demo, scene) =
        ("regression/least-squares", upload("regression/least-squares", file).unwrap().scene);
    let svg = backend::svg(&draw::poster(&scene, look("zh", demo, 1000.0), &Text::Empty, &[]));
    assert!(
        svg.contains("&lt;script&gt;")
            && !svg.contains("<script")
            && svg.starts_with("<svg width=\"1000\"")
    );
    let exported = csv::export(&scene, &[], words("zh", demo));
    assert!(exported.starts_with("\u{feff}".as_bytes()));
    let cells: Vec<String> = ::csv::Reader::from_reader(&exported[..])
        .records()
        .flat_map(|record| record.unwrap().iter().map(String::from).collect::<Vec<_>>())
        .collect();
    assert!(
        cells.contains(&"'=cmd|calc!A0".into()) && !cells.iter().any(|cell| cell.starts_with('='))
    );
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn ticks_are_few_distinct_and_inside(centre in -1.0..1.0, size in -140..140i32, narrowness in 0..16i32, most in 2..12usize) {
        let (centre, half) = (centre * 10f64.powi(size), 10f64.powi(size - narrowness));
        let axis = Axis::new(Text::Empty, [centre - half, centre + half]);
        let ticks = axis.tick_marks(most);
        prop_assert!(ticks.len() <= most + 1 && ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{ticks:?}");
        prop_assert!(ticks.iter().all(|(tick, _)| (-0.01..1.01).contains(&axis.share_of(*tick))), "{axis:?} {ticks:?}");
    }
}
