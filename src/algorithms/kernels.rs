//! The one matrix product behind the encoder, the filter bank and DTW's cost matrices.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use pulp::{Arch, Simd, WithSimd};

const PANEL_COLUMNS: usize = 32;
/// Six rows by two vectors fills AVX2's sixteen registers.
const BLOCK_ROWS: usize = 6;

/// The widest vectors that the processor has. `WARPWORD_AVX512=off` is for measuring the next widest.
static ARCH: LazyLock<Arch> = LazyLock::new(|| {
    #[cfg(target_arch = "x86_64")]
    if std::env::var_os("WARPWORD_AVX512").is_some_and(|choice| choice == "off") {
        return pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3);
    }
    Arch::new()
});

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct PanelRow([f32; PANEL_COLUMNS]);

/// A right-hand matrix, laid out in panels of columns for the processor's widest vectors.
pub struct Packed {
    inputs: usize,
    outputs: usize,
    panels: Vec<PanelRow>,
}

impl Packed {
    /// `column(output)` gives that output's weight for each input; missing ones are 0.
    pub fn from_columns<C: IntoIterator<Item = f32>>(
        inputs: usize,
        outputs: usize,
        column: impl Fn(usize) -> C,
    ) -> Self {
        let mut panels = vec![PanelRow::zeroed(); outputs.div_ceil(PANEL_COLUMNS) * inputs];
        for output in 0..outputs {
            let panel = &mut panels[output / PANEL_COLUMNS * inputs..][..inputs];
            for (row, weight) in panel.iter_mut().zip(column(output)) {
                row.0[output % PANEL_COLUMNS] = weight;
            }
        }
        Self { inputs, outputs, panels }
    }

    /// Replaces `product` with `rows` times this matrix. A row's result does not depend on its
    /// neighbours, to the last bit, so a stream may be cut anywhere.
    pub fn multiply(&self, rows: &[f32], product: &mut Vec<f32>) {
        self.multiply_on(*ARCH, rows, product);
    }

    fn multiply_on(&self, arch: Arch, rows: &[f32], product: &mut Vec<f32>) {
        product.resize(rows.len() / self.inputs * self.outputs, 0.0);
        arch.dispatch(Multiply { matrix: self, rows, product });
    }
}

struct Multiply<'a> {
    matrix: &'a Packed,
    rows: &'a [f32],
    product: &'a mut [f32],
}

impl WithSimd for Multiply<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        let Packed { inputs, outputs, ref panels } = *self.matrix;
        let count = self.rows.len() / inputs;
        for (first, panel) in (0..outputs).step_by(PANEL_COLUMNS).zip(panels.chunks_exact(inputs)) {
            let columns = PANEL_COLUMNS.min(outputs - first);
            let mut row = 0;
            while row < count {
                let rows = &self.rows[row * inputs..];
                let product = &mut self.product[row * outputs + first..];
                row += match count - row {
                    BLOCK_ROWS.. => block::<S, BLOCK_ROWS>(simd, panel, rows, product, outputs, columns),
                    2.. => block::<S, 2>(simd, panel, rows, product, outputs, columns),
                    _ => block::<S, 1>(simd, panel, rows, product, outputs, columns),
                };
            }
        }
    }
}

/// Multiplies the first `ROWS` rows by one panel, and returns `ROWS`.
#[inline(always)]
fn block<S: Simd, const ROWS: usize>(
    simd: S,
    panel: &[PanelRow],
    rows: &[f32],
    product: &mut [f32],
    stride: usize,
    columns: usize,
) -> usize {
    let rows: [&[f32]; ROWS] = std::array::from_fn(|r| &rows[r * panel.len()..][..panel.len()]);
    let mut results = [PanelRow::zeroed(); ROWS];
    for pair in 0..PANEL_COLUMNS / (2 * S::F32_LANES) {
        let mut sums = [[simd.splat_f32s(0.0); 2]; ROWS];
        for (input, weights) in panel.iter().enumerate() {
            let weights: &[[S::f32s; 2]] = cast_slice(std::slice::from_ref(weights));
            let [left, right] = weights[pair];
            for (sum, row) in sums.iter_mut().zip(rows) {
                let value = simd.splat_f32s(row[input]);
                *sum = [simd.mul_add_e_f32s(value, left, sum[0]), simd.mul_add_e_f32s(value, right, sum[1])];
            }
        }
        for (result, sum) in results.iter_mut().zip(sums) {
            cast_slice_mut(std::slice::from_mut(result))[pair] = sum;
        }
    }
    for (row, result) in results.iter().enumerate() {
        let target = &mut product[row * stride..];
        match target.first_chunk_mut() {
            Some(whole) if columns == PANEL_COLUMNS => *whole = result.0,
            _ => target[..columns].copy_from_slice(&result.0[..columns]),
        }
    }
    ROWS
}

/// Runs an element-wise loop compiled for the processor's widest vectors. Mark the closure
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    ARCH.dispatch(work)
}

/// The dot product, summed in lanes so that it vectorizes.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_plain_product() {
        let arches = [
            Arch::Scalar,
            Arch::new(),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map_or(Arch::Scalar, Arch::V3),
        ];
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (count, inputs, outputs) = (rng.usize(0..16), rng.usize(1..40), rng.usize(1..80));
            let rows: Vec<f32> = (0..count * inputs).map(|_| rng.f32() - 0.5).collect();
            let columns: Vec<f32> = (0..outputs * inputs).map(|_| rng.f32() - 0.5).collect();
            let column = |output: usize| &columns[output * inputs..][..inputs];
            let matrix = Packed::from_columns(inputs, outputs, |output| column(output).to_vec());
            for &arch in &arches {
                let mut product = vec![f32::NAN; 7];
                matrix.multiply_on(arch, &rows, &mut product);
                assert_eq!(product.len(), count * outputs);
                for (at, value) in product.iter().enumerate() {
                    let expected = dot(&rows[at / outputs * inputs..][..inputs], column(at % outputs));
                    assert!((value - expected).abs() < 1e-5, "{arch:?}: {value} for {expected}");
                }
            }
        }
    }
}
