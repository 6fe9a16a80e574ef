use crate::cube::Point;

/// Spreads are in parts of a parameter's range.
const WIDEST_SPREAD: f64 = 0.35;
const NARROWEST_SPREAD: f64 = 1e-7;
/// A discrete axis keeps at least this spread, in cells, so that its neighbours are still tried.
const DISCRETE_SPREAD: f64 = 0.4;

/// A normal distribution over the unit cube: `mean + spreads * (shape * z)` for standard normal `z`.
pub(super) struct Distribution {
    pub mean: Point,
    home: Point,
    spreads: Vec<f64>,
    /// Its rows have length 1, so it holds only correlations.
    shape: Vec<Vec<f64>>,
    cell_widths: Vec<f64>,
}

impl Distribution {
    pub fn new(mean: Point, spread: f64, cell_widths: Vec<f64>) -> Self {
        let axes = 0..mean.len();
        let shape = axes
            .clone()
            .map(|i| axes.clone().map(|j| f64::from(i == j)).collect())
            .collect();
        Self {
            spreads: vec![spread; mean.len()],
            home: mean.clone(),
            mean,
            shape,
            cell_widths,
        }
    }

    fn offset(&self, z: &[f64]) -> Vec<f64> {
        self.shape
            .iter()
            .zip(&self.spreads)
            .map(|(row, spread)| spread * dot(row, z))
            .collect()
    }

    /// The points that `z` and `-z` stand for.
    pub fn mirrored_pair(&self, z: &[f64]) -> [Point; 2] {
        let offset = self.offset(z);
        [1.0, -1.0].map(|side| {
            self.mean
                .iter()
                .zip(&offset)
                .map(|(m, o)| m + side * o)
                .collect()
        })
    }

    /// Moves the mean to where `z` stands, but keeps it in the cube and, on a discrete axis,
    /// between the middles of the outer cells. Returns the part of `z` that no bound stopped.
    pub fn shift(&mut self, mut z: Vec<f64>) -> Vec<f64> {
        let mut walls: Vec<Vec<f64>> = Vec::new();
        for (axis, offset) in self.offset(&z).into_iter().enumerate() {
            let aim = self.mean[axis] + offset;
            if self.inside(axis, aim) != aim {
                self.mean[axis] = self.inside(axis, aim);
                // Otherwise a push against this bound would drag correlated axes along with it.
                let wall = walls
                    .iter()
                    .fold(self.shape[axis].clone(), |row, wall| without(row, wall));
                z = without(z, &wall);
                walls.push(wall);
            }
        }
        for (axis, offset) in self.offset(&z).into_iter().enumerate() {
            self.mean[axis] = self.inside(axis, self.mean[axis] + offset);
        }
        z
    }

    fn inside(&self, axis: usize, position: f64) -> f64 {
        let margin = self.cell_widths[axis] / 2.0;
        position.clamp(margin, 1.0 - margin)
    }

    /// Whether the axis may be correlated with others. The floor on a coarse axis's spread would
    /// distort its correlations more in every generation.
    pub fn is_smooth(&self, axis: usize) -> bool {
        DISCRETE_SPREAD * self.cell_widths[axis] < self.spreads[axis] / 10.0
    }

    /// The `z` that a pull of unit strength from `point` towards the first mean stands for. It is
    /// strongest along the directions in which the distribution is still wide.
    pub fn homeward(&self, point: &[f64]) -> Vec<f64> {
        let mut z = vec![0.0; point.len()];
        for (axis, row) in self.shape.iter().enumerate() {
            let pull = self.spreads[axis] * (self.home[axis] - point[axis]);
            z.iter_mut()
                .zip(row)
                .for_each(|(z, cell)| *z += pull * cell);
        }
        z
    }

    /// A bound on the variance along any direction, by Gershgorin's theorem.
    pub fn widest_variance(&self) -> f64 {
        let axes = || self.shape.iter().zip(&self.spreads);
        let reach = |(row, spread): (&Vec<f64>, &f64)| {
            spread
                * axes()
                    .map(|(other, width)| width * dot(row, other).abs())
                    .sum::<f64>()
        };
        axes().map(reach).fold(0.0, f64::max)
    }

    /// Multiplies `z` by the symmetric matrix `stretch` from now on.
    pub fn reshape(&mut self, stretch: &[Vec<f64>]) {
        for ((row, spread), width) in self
            .shape
            .iter_mut()
            .zip(&mut self.spreads)
            .zip(&self.cell_widths)
        {
            let stretched: Vec<f64> = stretch.iter().map(|column| dot(row, column)).collect();
            let length = dot(&stretched, &stretched).sqrt();
            *row = stretched.iter().map(|cell| cell / length).collect();
            let narrowest = NARROWEST_SPREAD.max(DISCRETE_SPREAD * width);
            *spread = (*spread * length).clamp(narrowest, WIDEST_SPREAD);
        }
    }
}

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `vector` less its component along `direction`.
fn without(mut vector: Vec<f64>, direction: &[f64]) -> Vec<f64> {
    let along = dot(&vector, direction) / dot(direction, direction).max(f64::MIN_POSITIVE);
    vector
        .iter_mut()
        .zip(direction)
        .for_each(|(v, d)| *v -= along * d);
    vector
}
