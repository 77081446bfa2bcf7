//! Stretches a sound along a warping path without changing its pitch, by overlapping and adding
//! pieces chosen to continue one another's waveform (WSOLA).

use std::f32::consts::PI;

use crate::algorithms::kernels::dot;
use crate::front_end::audio::samples_from_ms;

const HOP: usize = samples_from_ms(10);
const PIECE: usize = 2 * HOP;
/// Half the period of a deep voice.
const SEARCH: usize = samples_from_ms(7);

/// Sound A with the timing of B. `path` pairs their 10 ms frames, `[A, B]`, in order.
pub fn warp(a: &[f32], path: &[[usize; 2]]) -> Vec<f32> {
    let frames = path.last().map_or(0, |&[_, last]| last + 1);
    let margin = [0.0; 2 * PIECE];
    let padded = [&margin, a, &margin].concat();
    let mut output = vec![0.0; frames * HOP + PIECE];
    let mut continuation = None;
    for frame in 0..frames {
        let paired = path.partition_point(|&[_, b]| b < frame)..path.partition_point(|&[_, b]| b <= frame);
        let source = (path[paired.start.midpoint(paired.end)][0] * HOP).min(a.len());
        let wanted = margin.len() + source - HOP / 2;
        let start = continuation.map_or(wanted, |next: usize| {
            let misfit = |start: usize| {
                let piece = &padded[start..][..HOP];
                dot(piece, piece) - 2.0 * dot(piece, &padded[next..][..HOP])
            };
            let better = |a: &usize, b: &usize| {
                misfit(*a).total_cmp(&misfit(*b)).then(a.abs_diff(wanted).cmp(&b.abs_diff(wanted)))
            };
            (wanted - SEARCH..=wanted + SEARCH).min_by(better).unwrap_or(wanted)
        });
        for (at, (sum, sample)) in output[frame * HOP..].iter_mut().zip(&padded[start..][..PIECE]).enumerate()
        {
            *sum += sample * (PI * at as f32 / PIECE as f32).sin().powi(2);
        }
        continuation = Some(start + HOP);
    }
    output[HOP / 2..][..frames * HOP].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tone_keeps_its_pitch_and_level_at_any_pace() {
        let tone: Vec<f32> =
            (0..40 * HOP).map(|at| (2.0 * PI * 130.0 * at as f32 / 16_000.0).sin()).collect();
        for frames in [20, 40, 80] {
            let path: Vec<_> = (0..80).map(|at| [at / 2, at * frames / 80]).collect();
            let warped = warp(&tone, &path);
            assert_eq!(warped.len(), frames * HOP);
            let middle = &warped[5 * HOP..15 * HOP];
            assert_eq!(middle.array_windows().filter(|[a, b]| *a < 0.0 && *b >= 0.0).count(), 13);
            assert!((dot(middle, middle) / middle.len() as f32 - 0.5).abs() < 0.02);
        }
    }
}
