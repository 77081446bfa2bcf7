use fastrand::Rng;
use serde_json::Value;
use warpword::Frames;
use warpword::dtw::{Alignment, Distance, End, Rule, Series, StepPattern, Window, align, step};
use warpword::internal::lpc_series;

use super::parsed;
use crate::dtw::{aligned, numbers};
use crate::speech::said;

fn random_numbers(rng: &mut Rng) -> Series {
    Frames::from_fn(rng.usize(1..16), 2, |_, _| rng.f32()).into()
}

#[test]
fn distances_agree_with_dtw_python() {
    let fixture: Value = serde_json::from_str(include_str!("../../fixtures/dtw.json")).unwrap();
    let steps: Vec<&StepPattern> = parsed(&fixture["steps"]);
    for case in fixture["cases"].as_array().unwrap() {
        let [a, b] =
            ["a", "b"].map(|side| Frames::from_flat(parsed(&fixture["width"]), parsed(&case[side])).into());
        for trial in case["windows"].as_array().unwrap() {
            for (&step, expected) in steps.iter().zip(parsed::<Vec<Option<f32>>>(&trial["totals"])) {
                let (window, band_frames) = (parsed(&trial["window"]), parsed(&trial["band"]));
                let rule = Rule { step, window, band_frames, ..Rule::default() };
                let found =
                    align(&a, &b, parsed(&case["distance"]), &rule).unwrap().map(|found| found.total_cost);
                let agree = found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-3);
                assert!(agree, "{step}, {window}, {}: {found:?} for {expected:?}", case["distance"]);
            }
        }
    }
}

#[test]
fn half_weight_gives_the_worked_table() {
    let a = numbers(&[0.0, 5.0, 3.0, 9.0, 7.0, 3.0, 4.0, 3.0, 8.0]);
    let b = numbers(&[0.0, 4.0, 7.0, 4.0, 7.0, 8.0, 9.0]);
    let found = aligned(&a, &b, Rule { step: &step::HALF_WEIGHT, ..Rule::default() }).unwrap();
    let against = |j: usize| found.accumulated.rows().map(|row| row[j]).collect::<Vec<_>>();
    assert_eq!(against(0), [0.0, 5.0, 8.0, 17.0, 24.0, 27.0, 31.0, 34.0, 42.0]);
    assert_eq!(against(6), [39.0, 7.0, 10.0, 5.5, 6.5, 9.5, 10.5, 12.5, 6.5]);
    assert_eq!(found.total_cost, 6.5);
}

#[test]
fn linear_stretches_evenly_whatever_it_costs() {
    let (a, b) = (numbers(&[0.0, 0.0, 0.0, 0.0, 0.0, 1.0]), numbers(&[0.0, 1.0]));
    let found = aligned(&a, &b, Rule { step: &step::LINEAR, ..Rule::default() }).unwrap();
    assert_eq!((found.path, found.total_cost), (vec![[0, 0], [1, 0], [2, 0], [3, 1], [4, 1], [5, 1]], 2.0));
}

#[test]
fn equal_steps_make_all_paths_equally_long() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..100 {
        let [a, b] = [(); 2].map(|()| random_numbers(&mut rng));
        let both = a.frames.len() + b.frames.len();
        let found = aligned(&a, &b, Rule { step: &step::EQUAL_STEPS, ..Rule::default() });
        assert_eq!(found.map(|found| found.path.len()), (both % 2 == 0).then_some(both / 2));
    }
}

/// Follows the predecessors back from the path's end, and prices each move from the pattern's table.
fn retraced(found: &Alignment, pattern: &StepPattern) -> (Vec<[usize; 2]>, f32) {
    let ([mut i, mut j], mut path, mut cost) = (*found.path.last().unwrap(), Vec::new(), 0.0);
    while let Some([from_i, from_j]) = found.predecessor([i, j]) {
        let step = pattern.moves.iter().find(|step| step.from == (i - from_i, j - from_j)).unwrap();
        let factor = if i == 0 || j == 0 { pattern.edge_factor } else { 1.0 };
        for &(back_a, back_b, weight) in step.cells.iter().rev() {
            path.push([i - back_a, j - back_b]);
            cost += factor * weight * found.costs[i - back_a][j - back_b];
        }
        (i, j) = (from_i, from_j);
    }
    path.push([i, j]);
    path.reverse();
    (path, cost + found.costs[i][j])
}

#[test]
fn every_path_costs_what_is_reported() {
    let (mut rng, mut paths) = (Rng::with_seed(2), 0);
    for _ in 0..2000 {
        let [a, b] = [(); 2].map(|()| random_numbers(&mut rng));
        let rule = Rule {
            step: rng.choice(StepPattern::ALL).unwrap(),
            window: rng.choice(Window::ALL).unwrap(),
            band_frames: rng.bool().then(|| rng.usize(..6)),
            open_ends: rng.bool().then(|| rng.f32()),
            pinned: rng.choice([None, Some(End::First), Some(End::Last)]).unwrap(),
            warp_cost: 0.0,
        };
        let Some(found) = aligned(&a, &b, rule) else { continue };
        let (path, cost) = retraced(&found, rule.step);
        let (before, after) = (path[0][0], a.frames.len() - 1 - path[path.len() - 1][0]);
        let may_leave_out = |end| rule.open_ends.is_some() && rule.pinned != Some(end);
        assert!((before == 0 || may_leave_out(End::First)) && (after == 0 || may_leave_out(End::Last)));
        assert_eq!((path[0][1], path[path.len() - 1][1]), (0, b.frames.len() - 1), "{rule:?}");
        let left_out = rule.open_ends.unwrap_or(0.0) * (before + after) as f32;
        assert!(path == found.path && (cost + left_out - found.total_cost).abs() < 1e-4, "{rule:?}");
        paths += 1;
    }
    assert!(paths > 500, "{paths}");
}

#[test]
fn itakuras_distance_between_one_pole_sources_is_the_known_ratio() {
    // A source with its pole at p has the autocorrelation p to the power of the lag. The predictor
    // for q leaves 1 - 2pq + q² of it.
    let source = |pole: f32| Series::from(Frames::from_fn(1, 4, |_, lag| pole.powi(lag as i32)));
    let found = align(&source(0.9), &source(0.5), Distance::Itakura, &Rule::default()).unwrap().unwrap();
    assert!((found.total_cost - (0.35_f32 / 0.19).ln()).abs() < 1e-4);
    assert!(align(&source(2.0), &source(0.5), Distance::Itakura, &Rule::default()).is_err());
}

#[test]
fn itakuras_distance_does_not_hear_loudness() {
    let series = |word, gain: f32| {
        let samples: Vec<f32> = said(word, 0).iter().map(|sample| gain * sample).collect();
        lpc_series(&samples, &vec![1.0; samples.len() / 160])
    };
    let from_stop =
        |other| align(&series("stop", 1.0), &other, Distance::Itakura, &Rule::default()).unwrap().unwrap();
    assert!(20.0 * from_stop(series("stop", 0.5)).distance < from_stop(series("yes", 1.0)).distance);
}
