//! Mel-frequency cepstral coefficients.

use std::f32::consts::PI;
use std::sync::LazyLock;

use super::mel::{BANDS, MelBank};
use crate::Frames;
use crate::algorithms::kernels::Packed;

/// c0 to c15.
pub const COEFFICIENTS: usize = 16;

static DCT: LazyLock<Packed> = LazyLock::new(|| {
    Packed::from_columns(BANDS, COEFFICIENTS, |order| {
        let scale = (if order == 0 { 1.0 } else { 2.0 } / BANDS as f32).sqrt();
        (0..BANDS).map(move |band| scale * (PI * order as f32 * (band as f32 + 0.5) / BANDS as f32).cos())
    })
});

/// The mel-frequency cepstral coefficients c0 to c15 of a recording, with a row for each 10 ms.
///
/// Each 40 ms window is pre-emphasized by 0.97 and Hamming-weighted. Its power spectrum goes through
/// 64 triangular filters on HTK's mel scale, from 40 to 7,600 Hz. The coefficients are the
/// orthonormal DCT-II of the natural logarithms of the filters' outputs.
///
/// ```
/// let coefficients = warpword::audio::mfcc(&[0.0; 16_000]);
/// assert_eq!((coefficients.len(), coefficients.width()), (100, 16));
/// ```
pub fn mfcc_of(samples: &[f32]) -> Frames {
    mfcc(MelBank::bands_of(samples).into_iter())
}

/// The orthonormal DCT-II of the natural logarithm of each frame's band powers.
pub fn mfcc(band_powers: impl Iterator<Item = [f32; BANDS]>) -> Frames {
    let logs: Vec<[f32; BANDS]> = band_powers.map(|bands| bands.map(f32::ln)).collect();
    let mut coefficients = Vec::new();
    DCT.multiply(logs.as_flattened(), &mut coefficients);
    Frames::from_flat(COEFFICIENTS, coefficients)
}
