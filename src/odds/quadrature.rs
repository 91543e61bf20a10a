//! Gauss–Legendre quadrature on the interval `0..1`.

use std::f64::consts::PI;

/// The initial estimate of a root has two correct digits, and each iteration doubles that number.
const NEWTON_ITERATION_COUNT: usize = 4;

/// The integral of `f` is the sum of `weight * f(abscissa)` over all nodes.
pub(super) struct QuadratureNode {
    pub abscissa: f64,
    pub weight: f64,
}

/// Computes the nodes that integrate every polynomial of a degree below `2 * node_count` exactly.
pub(super) fn compute_nodes(node_count: usize) -> Vec<QuadratureNode> {
    (0..node_count)
        .map(|root_index| {
            let root = find_legendre_root(node_count, root_index);
            let derivative = evaluate_legendre(node_count, root).derivative;
            // The standard rule is for -1..1; mapping it to 0..1 halves the weights.
            QuadratureNode {
                abscissa: (1.0 - root) / 2.0,
                weight: 1.0 / ((1.0 - root * root) * derivative.powi(2)),
            }
        })
        .collect()
}

/// Finds a root of the Legendre polynomial of `degree` by Newton's method.
fn find_legendre_root(degree: usize, root_index: usize) -> f64 {
    // The standard asymptotic estimate.
    let mut root = (PI * (root_index as f64 + 0.75) / (degree as f64 + 0.5)).cos();
    for _ in 0..NEWTON_ITERATION_COUNT {
        let evaluation = evaluate_legendre(degree, root);
        root -= evaluation.value / evaluation.derivative;
    }
    root
}

struct Evaluation {
    value: f64,
    derivative: f64,
}

/// Evaluates the Legendre polynomial of `degree` at `x`, which must be strictly within -1..1.
fn evaluate_legendre(degree: usize, x: f64) -> Evaluation {
    // Bonnet's recurrence: k P(k) = (2k - 1) x P(k - 1) - (k - 1) P(k - 2).
    let mut value = 1.0;
    let mut previous_value = 0.0;
    for k in 1..=degree {
        let k = k as f64;
        let next_value = ((2.0 * k - 1.0) * x * value - (k - 1.0) * previous_value) / k;
        previous_value = value;
        value = next_value;
    }
    Evaluation {
        value,
        derivative: degree as f64 * (x * value - previous_value) / (x * x - 1.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integration_is_exact_up_to_the_maximum_degree() {
        for node_count in [1, 2, 3, 10, 77, 300] {
            for degree in [0, 2 * node_count - 1] {
                let integral: f64 = compute_nodes(node_count)
                    .iter()
                    .map(|node| node.weight * node.abscissa.powi(degree as i32))
                    .sum();
                let expected = 1.0 / (degree + 1) as f64;
                assert!(
                    (integral - expected).abs() < 1e-14,
                    "{node_count} nodes, degree {degree}"
                );
            }
        }
    }
}
