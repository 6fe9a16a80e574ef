//! The little linear algebra that the model needs. Libraries pick their kernels by the processor,
//! which changes the last digits; these sum in one fixed order.

/// Rows are added to a matrix this many at a time, which saves passes over it.
const BLOCK: usize = 4;
/// A pivot is kept above this part of its diagonal entry, so that rounding cannot make it negative.
const LEAST_PIVOT: f64 = 1e-12;

#[inline]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..4 {
            sums[lane] += a[lane] * b[lane] + a[lane + 4] * b[lane + 4];
        }
    }
    let whole = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    (a_rest.iter().zip(b_rest)).fold(whole, |sum, (a, b)| sum + a * b)
}

/// Adds `factor` times `other` to `vector`.
pub(super) fn add_scaled(vector: &mut [f64], factor: f64, other: &[f64]) {
    for (sum, term) in vector.iter_mut().zip(other) {
        *sum += factor * term;
    }
}

/// Adds the start of each of `others`, times its factor, to `vector`.
#[inline]
pub(super) fn add_combination(
    vector: &mut [f64],
    others: &[Vec<f64>],
    factor: impl Fn(usize) -> f64,
) {
    let (blocks, rest) = others.as_chunks::<BLOCK>();
    for (number, block) in blocks.iter().enumerate() {
        let [a, b, c, d] = [0, 1, 2, 3].map(|j| &block[j][..vector.len()]);
        let [p, q, r, s] = [0, 1, 2, 3].map(|j| factor(BLOCK * number + j));
        for (j, sum) in vector.iter_mut().enumerate() {
            *sum += (p * a[j] + q * b[j]) + (r * c[j] + s * d[j]);
        }
    }
    for (j, other) in rest.iter().enumerate() {
        add_scaled(vector, factor(BLOCK * blocks.len() + j), other);
    }
}

/// The lower half of a symmetric matrix, or a lower triangular one.
#[derive(Clone)]
pub(crate) struct Triangle {
    pub rows: Vec<Vec<f64>>,
}

impl Triangle {
    pub fn zeros(size: usize) -> Self {
        Self {
            rows: (1..=size).map(|length| vec![0.0; length]).collect(),
        }
    }

    /// An entry of the symmetric matrix.
    pub fn at(&self, i: usize, j: usize) -> f64 {
        self.rows[i.max(j)][i.min(j)]
    }

    /// Adds `sign` times each vector's product with itself.
    pub fn add_squares(&mut self, vectors: &[Vec<f64>], sign: f64) {
        for (i, row) in self.rows.iter_mut().enumerate() {
            add_combination(row, vectors, |j| sign * vectors[j][i]);
        }
    }

    /// Cholesky's factor `L` of a positive definite matrix, with `floors` added to its diagonal.
    /// No pivot can be less than its floor.
    pub fn factor(mut self, floors: impl Iterator<Item = f64>) -> Self {
        for (i, floor) in floors.enumerate() {
            let (above, rest) = self.rows.split_at_mut(i);
            let row = &mut rest[0];
            for (j, earlier) in above.iter().enumerate() {
                row[j] = (row[j] - dot(&row[..j], earlier)) / earlier[j];
            }
            let pivot = (row[i] - dot(&row[..i], row)).max(0.0) + LEAST_PIVOT * row[i].abs();
            row[i] = (pivot + floor).sqrt();
        }
        self
    }

    /// Solves `L x = vector`.
    pub fn solve(&self, vector: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate() {
            vector[i] = (vector[i] - dot(&vector[..i], row)) / row[i];
        }
    }

    /// Solves `L X = rows`.
    pub fn solve_rows(&self, rows: &mut [Vec<f64>]) {
        for (i, factors) in self.rows.iter().enumerate() {
            let (solved, rest) = rows.split_at_mut(i);
            add_combination(&mut rest[0], solved, |j| -factors[j]);
            rest[0].iter_mut().for_each(|entry| *entry /= factors[i]);
        }
    }

    /// Solves `Lᵀ x = vector`.
    pub fn solve_transposed(&self, vector: &mut [f64]) {
        for (i, row) in self.rows.iter().enumerate().rev() {
            let solved = vector[i] / row[i];
            add_scaled(&mut vector[..i], -solved, row);
            vector[i] = solved;
        }
    }

    /// The diagonal of the inverse of `L Lᵀ`.
    pub fn inverse_diagonal(&self) -> Vec<f64> {
        let of_column = |first: usize| {
            let mut column = vec![1.0 / self.rows[first][first]];
            for row in &self.rows[first + 1..] {
                column.push(-dot(&row[first..], &column) / row[row.len() - 1]);
            }
            dot(&column, &column)
        };
        (0..self.rows.len()).map(of_column).collect()
    }
}
