//! Itakura's log likelihood ratio between frames that hold an autocorrelation, from lag 0 on.

use crate::{Error, Frames, Result};

/// The logarithm of the energy that B's predictor leaves of A's frame, over what A's own leaves.
pub fn costs(a: &Frames, b: &Frames) -> Result<Frames> {
    let own_residuals = a.rows().map(|frame| Ok(predictor(frame)?.1)).collect::<Result<Vec<f64>>>()?;
    let filters = b.rows().map(|frame| Ok(lag_weights(&predictor(frame)?.0))).collect::<Result<Vec<_>>>()?;
    Ok(Frames::from_fn(a.len(), b.len(), |i, j| {
        let residual: f64 = a[i].iter().zip(&filters[j]).map(|(&lag, weight)| f64::from(lag) * weight).sum();
        (residual / own_residuals[i]).max(1.0).ln() as f32
    }))
}

/// Levinson and Durbin's recursion: the inverse filter, which begins with 1, and the energy it leaves.
fn predictor(autocorrelation: &[f32]) -> Result<(Vec<f64>, f64)> {
    let (mut filter, mut residual) = (vec![1.0], f64::from(autocorrelation[0]));
    for order in 1..autocorrelation.len() {
        if residual <= 0.0 {
            break;
        }
        let lags = autocorrelation[1..=order].iter().rev();
        let reflection =
            -filter.iter().zip(lags).map(|(tap, &lag)| tap * f64::from(lag)).sum::<f64>() / residual;
        filter.push(0.0);
        filter =
            filter.iter().zip(filter.iter().rev()).map(|(tap, mirror)| tap + reflection * mirror).collect();
        residual *= 1.0 - reflection * reflection;
    }
    if residual > 0.0 {
        return Ok((filter, residual));
    }
    Err(Error::Invalid("the itakura distance needs sound, or rows that each hold an autocorrelation".into()))
}

/// The energy that a filter leaves of a frame is the frame's autocorrelation times these.
fn lag_weights(filter: &[f64]) -> Vec<f64> {
    let at_lag = |lag: usize| filter.iter().zip(&filter[lag..]).map(|(a, b)| a * b).sum::<f64>();
    (0..filter.len()).map(|lag| if lag == 0 { at_lag(0) } else { 2.0 * at_lag(lag) }).collect()
}
