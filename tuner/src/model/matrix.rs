//! The Cholesky factorisation and the other linear algebra of the Gaussian process.
//!
//! Libraries choose their routines by the processor, which changes the last digits of results. Here
//! every sum has one fixed order, at any vector width and on any number of threads. A symmetric or
//! triangular matrix is stored as the rows of its lower triangle.

use rayon::prelude::*;

/// The number of partial sums in a dot product, which vector instructions add side by side.
const LANES: usize = 8;
/// The number of rows that are solved together, so that each row of the factor is loaded once for
/// all of them.
const TILE: usize = 4;
/// The number of rows that are factorised in one parallel step.
const PANEL: usize = 32;

/// Runs `work` with the processor's widest vector instructions. Only code that is inlined into
/// `work` benefits.
#[inline(always)]
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _ => work())
}

/// Returns the dot product of `shared` with each of `rows`. A row may be longer than `shared`.
#[inline(always)]
fn dots<const N: usize>(shared: &[f64], rows: [&[f64]; N]) -> [f64; N] {
    let (chunks, rest) = shared.as_chunks::<LANES>();
    let mut heads = [chunks; N];
    for row in 0..N {
        heads[row] = &rows[row].as_chunks::<LANES>().0[..chunks.len()];
    }
    let mut sums = [[0.0; LANES]; N];
    for index in 0..chunks.len() {
        for row in 0..N {
            for lane in 0..LANES {
                sums[row][lane] += chunks[index][lane] * heads[row][index][lane];
            }
        }
    }
    let mut totals = [0.0; N];
    for row in 0..N {
        let [a, b, c, d, e, f, g, h] = sums[row];
        totals[row] = ((a + e) + (c + g)) + ((b + f) + (d + h));
        for (x, y) in rest.iter().zip(&rows[row][chunks.len() * LANES..]) {
            totals[row] += x * y;
        }
    }
    totals
}

/// Returns the dot product of `a` with the first `a.len()` entries of `b`.
#[inline(always)]
pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    dots(a, [b])[0]
}

/// Solves `factor · x = row` in place for each of `rows`, by forward substitution. Only the first
/// `factor.len()` entries of a row change. Leading zeros are skipped, since they stay zero.
fn substitute(factor: &[Vec<f64>], rows: &mut [Vec<f64>]) {
    let solve = |rows: &mut [Vec<f64>]| {
        vectorised(
            #[inline(always)]
            || {
                let zeros = |row: &Vec<f64>| row.iter().take_while(|&&entry| entry == 0.0).count();
                let from = rows.iter().map(zeros).min().unwrap_or(0);
                let (tiles, rest) = rows.as_chunks_mut::<TILE>();
                for (index, known) in factor.iter().enumerate().skip(from) {
                    for rows in &mut *tiles {
                        let [a, b, c, d] = &*rows;
                        let sums = dots(
                            &known[from..index],
                            [&a[from..], &b[from..], &c[from..], &d[from..]],
                        );
                        for (row, sum) in rows.iter_mut().zip(sums) {
                            row[index] = (row[index] - sum) / known[index];
                        }
                    }
                    for row in &mut *rest {
                        row[index] =
                            (row[index] - dot(&known[from..index], &row[from..])) / known[index];
                    }
                }
            },
        )
    };
    rows.par_chunks_mut(4 * TILE).for_each(solve);
}

/// Returns the lower triangle of the Gram matrix, which holds the dot product of each pair of
/// `rows`.
pub(super) fn gram(rows: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let products = |(index, row): (usize, &Vec<f64>)| {
        vectorised(
            #[inline(always)]
            || {
                let from = row.iter().take_while(|&&entry| entry == 0.0).count();
                let (tiles, rest) = rows[..=index].as_chunks::<TILE>();
                let mut products = Vec::with_capacity(index + 1);
                for tile in tiles {
                    products.extend(dots(
                        &row[from..],
                        tile.each_ref().map(|other| &other[from..]),
                    ));
                }
                products.extend(rest.iter().map(|other| dot(&row[from..], &other[from..])));
                products
            },
        )
    };
    rows.par_iter().enumerate().map(products).collect()
}

/// The lower triangular factor L of a covariance matrix `K = LLᵀ`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Factorises the matrix whose lower triangle is `rows`. A jitter of 10⁻¹⁰ times the largest
    /// variance is added to each pivot, so a singular matrix can be factorised too.
    pub fn new(mut rows: Vec<Vec<f64>>) -> Self {
        let jitter = rows
            .iter()
            .filter_map(|row| row.last())
            .fold(1e-100, |most, variance| (1e-10 * variance).max(most));
        for start in (0..rows.len()).step_by(PANEL) {
            let end = rows.len().min(start + PANEL);
            let (done, panel) = rows[..end].split_at_mut(start);
            substitute(done, panel);
            vectorised(
                #[inline(always)]
                || {
                    for index in start..end {
                        let (above, row) = rows.split_at_mut(index);
                        let row = &mut row[0];
                        for (column, known) in above.iter().enumerate().skip(start) {
                            row[column] =
                                (row[column] - dot(&known[..column], row)) / known[column];
                        }
                        row[index] =
                            ((row[index] - dot(&row[..index], row)).max(0.0) + jitter).sqrt();
                    }
                },
            );
        }
        Self(rows)
    }

    /// Replaces each of `rows` by `L⁻¹ · row`.
    pub fn whiten(&self, rows: &mut [Vec<f64>]) {
        substitute(&self.0, rows);
    }

    /// Returns `L · vector`. This turns independent standard normal numbers into a draw with
    /// covariance K.
    pub fn colour(&self, vector: &[f64]) -> Vec<f64> {
        self.0.iter().map(|row| dot(row, vector)).collect()
    }

    /// Returns `K⁻¹ · vector`.
    pub fn solve(&self, vector: Vec<f64>) -> Vec<f64> {
        let mut solved = [vector];
        self.whiten(&mut solved);
        let [mut solved] = solved;
        for (index, row) in self.0.iter().enumerate().rev() {
            let entry = solved[index] / row[index];
            for (value, factor) in solved.iter_mut().zip(row) {
                *value -= entry * factor;
            }
            solved[index] = entry;
        }
        solved
    }

    /// Returns the lower triangle of `K⁻¹`.
    pub fn inverse(&self) -> Vec<Vec<f64>> {
        let unit = |at| {
            (0..self.0.len())
                .map(|column| f64::from(column == at))
                .collect::<Vec<_>>()
        };
        let mut rows: Vec<_> = (0..self.0.len()).map(unit).collect();
        self.whiten(&mut rows);
        gram(&rows)
    }

    /// Returns the natural logarithm of the determinant of K.
    pub fn log_determinant(&self) -> f64 {
        let diagonal = self.0.iter().filter_map(|row| row.last());
        2.0 * diagonal.map(|&entry| libm::log(entry)).sum::<f64>()
    }
}

#[test]
fn the_factor_solves_and_inverts() {
    let entry = |i: usize, j: usize| libm::exp(-(i.abs_diff(j) as f64) / 9.0) + f64::from(i == j);
    let factor = Cholesky::new(
        (0..75)
            .map(|i| (0..=i).map(|j| entry(i, j)).collect())
            .collect(),
    );
    let solved = factor.solve((0..75).map(|i| f64::from(i == 70)).collect());
    for (i, inverse) in factor.inverse()[70].iter().enumerate() {
        let product: f64 = (0..75).map(|j| entry(i, j) * solved[j]).sum();
        assert!((product - f64::from(i == 70)).abs() < 1e-8 && (inverse - solved[i]).abs() < 1e-8);
    }
}
