//! The change of axes after which the Euclidean distance is Mahalanobis's.

use super::Series;

/// Keeps a column that repeats others from being divided by nothing.
const LEAST_SHARE_OF_VARIANCE: f64 = 1e-9;

/// A linear map after which Euclidean distance is Mahalanobis's.
#[derive(Debug)]
pub struct Whitening {
    mean: Vec<f64>,
    /// The rows of the covariance's Cholesky factor, each up to the diagonal.
    factor: Vec<Vec<f64>>,
}

impl Whitening {
    /// From the sample covariance of all the frames, each by its weight. `ridge` times the mean
    /// variance is added to every variance, for when there are few frames beside their width.
    pub fn of(series: &[&Series], ridge: f64) -> Self {
        let width = series.first().map_or(0, |series| series.frames.width());
        let frames = || series.iter().flat_map(|series| series.frames.rows().zip(&series.weights));
        let total_weight = frames().map(|(_, &weight)| f64::from(weight)).sum::<f64>().max(f64::EPSILON);
        let sum_of =
            |k: usize| frames().map(|(row, &weight)| f64::from(weight) * f64::from(row[k])).sum::<f64>();
        let mean: Vec<f64> = (0..width).map(|k| sum_of(k) / total_weight).collect();
        let mut covariance: Vec<Vec<f64>> = (1..=width).map(|length| vec![0.0; length]).collect();
        for (row, &weight) in frames() {
            let (centred, share) = (centred(row, &mean), f64::from(weight) / (total_weight - 1.0).max(1.0));
            for (sums, value) in covariance.iter_mut().zip(&centred) {
                sums.iter_mut().zip(&centred).for_each(|(sum, other)| *sum += share * value * other);
            }
        }
        let added = ridge * (0..width).map(|k| covariance[k][k]).sum::<f64>() / width as f64;
        let mut factor = Vec::new();
        for (k, row) in covariance.iter().enumerate() {
            let mut solved = solve(&factor, &row[..k]);
            let unexplained = row[k] + added - solved.iter().map(|value| value * value).sum::<f64>();
            solved.push(unexplained.max(LEAST_SHARE_OF_VARIANCE * row[k]).max(f64::MIN_POSITIVE).sqrt());
            factor.push(solved);
        }
        Self { mean, factor }
    }

    /// The series with each frame mapped.
    pub fn apply(&self, series: &Series) -> Series {
        let mut whitened = series.clone();
        for row in whitened.frames.rows_mut() {
            let solved = solve(&self.factor, &centred(row, &self.mean));
            row.iter_mut().zip(solved).for_each(|(value, solved)| *value = solved as f32);
        }
        whitened
    }
}

fn centred(row: &[f32], mean: &[f64]) -> Vec<f64> {
    row.iter().zip(mean).map(|(&value, mean)| f64::from(value) - mean).collect()
}

/// What a lower triangle turns into `product`.
fn solve(triangle: &[Vec<f64>], product: &[f64]) -> Vec<f64> {
    let mut solved: Vec<f64> = Vec::with_capacity(product.len() + 1);
    for (row, value) in triangle.iter().zip(product) {
        let known: f64 = row.iter().zip(&solved).map(|(a, b)| a * b).sum();
        solved.push((value - known) / row[solved.len()]);
    }
    solved
}
