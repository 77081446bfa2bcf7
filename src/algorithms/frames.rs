//! A flat matrix with one row for each frame.

use std::ops::{Index, IndexMut, Range};

/// Rows of equal width, stored one after another. Time runs down the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Frames {
    width: usize,
    values: Vec<f32>,
}

impl Frames {
    /// No rows yet.
    pub fn new(width: usize) -> Self {
        Self::from_flat(width, Vec::new())
    }

    /// # Panics
    /// If `width` is 0 or does not divide the number of values.
    pub fn from_flat(width: usize, values: Vec<f32>) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "rows must be whole");
        Self { width, values }
    }

    /// With this value in every cell.
    pub fn filled(rows: usize, width: usize, value: f32) -> Self {
        Self::from_flat(width, vec![value; rows * width])
    }

    /// With `value(row, column)` in each cell.
    pub fn from_fn(rows: usize, width: usize, mut value: impl FnMut(usize, usize) -> f32) -> Self {
        let mut values = Vec::with_capacity(rows * width);
        for row in 0..rows {
            values.extend((0..width).map(|column| value(row, column)));
        }
        Self::from_flat(width, values)
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.values.len() / self.width
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The numbers in each row.
    pub fn width(&self) -> usize {
        self.width
    }

    /// All numbers, row after row.
    pub fn as_flat(&self) -> &[f32] {
        &self.values
    }

    /// A copy of these rows.
    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self::from_flat(self.width, self.values[rows.start * self.width..rows.end * self.width].to_vec())
    }

    /// Each row in turn.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    /// Each row in turn, to change.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, f32> {
        self.values.chunks_exact_mut(self.width)
    }

    /// # Panics
    /// If the row has another width.
    pub fn push(&mut self, row: &[f32]) {
        assert_eq!(row.len(), self.width, "rows must be equally wide");
        self.values.extend_from_slice(row);
    }
}

impl Index<usize> for Frames {
    type Output = [f32];

    #[inline]
    fn index(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}

impl IndexMut<usize> for Frames {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.width..][..self.width]
    }
}
