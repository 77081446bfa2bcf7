//! A flat matrix with one row for each frame.

use std::ops::{Index, IndexMut, Range};

/// Rows of equal width, stored one after another. Time runs down the rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Frames<T = f32> {
    width: usize,
    values: Vec<T>,
}

impl<T: Copy> Frames<T> {
    /// No rows yet.
    pub fn new(width: usize) -> Self {
        Self::from_flat(width, Vec::new())
    }

    /// # Panics
    /// If `width` is 0 or does not divide the number of values.
    pub fn from_flat(width: usize, values: Vec<T>) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "rows must be whole");
        Self { width, values }
    }

    /// With this value in every cell.
    pub fn filled(rows: usize, width: usize, value: T) -> Self {
        Self::from_flat(width, vec![value; rows * width])
    }

    /// With `value(row, column)` in each cell.
    pub fn from_fn(rows: usize, width: usize, mut value: impl FnMut(usize, usize) -> T) -> Self {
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
    pub fn as_flat(&self) -> &[T] {
        &self.values
    }

    /// With each number changed.
    pub fn map<U: Copy>(&self, change: impl FnMut(T) -> U) -> Frames<U> {
        Frames::from_flat(self.width, self.values.iter().copied().map(change).collect())
    }

    /// A copy of these rows.
    pub fn slice(&self, rows: Range<usize>) -> Self {
        Self::from_flat(self.width, self.values[rows.start * self.width..rows.end * self.width].to_vec())
    }

    /// Each row in turn.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, T> {
        self.values.chunks_exact(self.width)
    }

    /// Each row in turn, to change.
    pub fn rows_mut(&mut self) -> std::slice::ChunksExactMut<'_, T> {
        self.values.chunks_exact_mut(self.width)
    }

    /// # Panics
    /// If the row has another width.
    pub fn push(&mut self, row: &[T]) {
        assert_eq!(row.len(), self.width, "rows must be equally wide");
        self.values.extend_from_slice(row);
    }
}

impl<T> Index<usize> for Frames<T> {
    type Output = [T];

    #[inline]
    fn index(&self, row: usize) -> &[T] {
        &self.values[row * self.width..][..self.width]
    }
}

impl<T> IndexMut<usize> for Frames<T> {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [T] {
        &mut self.values[row * self.width..][..self.width]
    }
}
