//! Fits whose answers are known in closed form, or from NIST's certified values.

use std::f64::consts::TAU;

use nalgebra::DMatrix;
use orthofit::numerics::{Fit, Function, Model, Noise, Observations, PerNode, Result, Scatter};

const X: [f64; 5] = [0.0, 1.0, 2.0, 3.0, 4.0];
const Y: [f64; 5] = [0.0, 1.0, 1.0, 3.0, 4.0];

fn fit_with(x: &[f64], y: &[f64], scatter: Scatter, model: Model) -> Result<Fit> {
    Fit::new(&Observations::with_scatter(x.to_vec(), y.to_vec(), scatter)?, model)
}

fn fit(x: &[f64], y: &[f64], degree: usize) -> Fit {
    fit_with(x, y, Scatter::Unknown, Model::degree(degree).unwrap()).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close =
        |(found, expected): (&f64, &f64)| (found - expected).abs() <= tolerance * expected.abs();
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{found:?} is not {expected:?}"
    );
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, part: &str) {
    let message = outcome.err().expect("it was accepted").to_string();
    assert!(message.contains(part), "{message}");
}

/// By hand: Sxx = 10, Syy = 10.8, the slope is 1, and rss = 0.8 on 3 degrees of freedom.
#[test]
fn a_line_has_its_textbook_statistics_in_any_units() -> Result<()> {
    let variance: f64 = 0.8 / 3.0;
    let t = (10.0 / variance).sqrt();
    let angle = (t / 3f64.sqrt()).atan();
    let p = 1.0 - (angle + angle.sin() * angle.cos()) * 4.0 / TAU;
    for (across, up) in [(1.0, 1.0), (1e-8, 1e200), (1e30, 1e-200)] {
        let line = fit(&X.map(|x| x * across), &Y.map(|y| y * up), 1);
        assert_close(&line.coefficients()?, &[-0.2 * up, up / across], 1e-14);
        assert_close(&line.standard_errors()?, &[0.4 * up, up / across / t], 1e-14);
        assert_close(&[line.r_squared()?, line.p_values()?[1]], &[10.0 / 10.8, p], 1e-13);
        let aic = 5.0 * ((TAU * 0.16).ln() + 2.0 * f64::ln(up) + 1.0) + 6.0;
        assert_close(&[line.aic()?, line.bic()?], &[aic, aic + 3.0 * (5f64.ln() - 2.0)], 1e-13);
    }
    let line = fit(&X, &Y, 1);
    assert_close(&line.residuals()?, &[0.2, 0.2, -0.8, 0.2, 0.2], 1e-15);
    assert_close(&[line.covariance()?[(0, 1)]], &[-0.2 * variance], 1e-15);
    // Student's 97.5% point for 3 degrees of freedom, from tables.
    let (curve, new) = (line.predict(&[2.0], 0.95)?, line.predict_observation(&[2.0], 0.95, None)?);
    let widths = [0.2, 1.2].map(|share| 3.182_446_305 * f64::sqrt(share * variance));
    assert_close(&[curve.upper[0] - 1.8, 1.8 - new.lower[0]], &widths, 1e-9);
    assert_close(
        &[line.anova(&fit(&X, &Y, 0))?.f, line.anova(&fit(&X, &Y, 0))?.p_value],
        &[t * t, p],
        1e-13,
    );
    assert_refused(fit(&X, &Y.map(|y| y * 1e200), 1).residual_sum_of_squares(), "too large");
    Ok(())
}

/// NIST's Wampler1 is 1 + x + … + x⁵ at 0, …, 20. Sixth differences are orthogonal to quintics.
#[test]
fn large_residuals_and_far_x_cost_no_digits() -> Result<()> {
    let x: Vec<f64> = (0..21).map(f64::from).collect();
    let sixth = [1.0, -6.0, 15.0, -20.0, 15.0, -6.0, 1.0];
    for size in [0.0, 1e6] {
        let y: Vec<f64> = x
            .iter()
            .zip(sixth.iter().cycle())
            .map(|(x, r)| (0..6).map(|k| x.powi(k)).sum::<f64>() + size * r)
            .collect();
        assert_eq!(fit(&x, &y, 5).coefficients()?, [1.0; 6]);
    }
    let stamps = X.map(|k| 1_700_000_000.0 + k);
    let square = fit(&stamps, &X.map(|k| k * k), 3);
    assert_eq!(square.coefficients()?, [2.89e18, -3.4e9, 1.0, 0.0]);
    assert_eq!(square.at(1_700_000_002.5)?, 6.25);
    Ok(())
}

#[test]
fn known_noise_is_not_rescaled_however_it_is_given() -> Result<()> {
    let line = |scatter| fit_with(&X, &Y, scatter, Model::degree(1)?);
    let known = line(Scatter::Sigma(PerNode::Same(0.5)))?;
    assert_close(
        &[known.standard_errors()?[1], known.residual_sum_of_squares()?],
        &[0.025f64.sqrt(), 3.2],
        1e-15,
    );
    assert_close(&[known.p_values()?[1]], &[libm::erfc(20f64.sqrt())], 1e-13);
    assert_close(&[known.aic()?], &[3.2 + 5.0 * (TAU / 4.0).ln() + 4.0], 1e-14);

    let matrix = DMatrix::from_fn(5, 5, |i, j| 4.0 * 0.5f64.powi(i.abs_diff(j) as i32));
    let (dense, markov) =
        (line(Scatter::Covariance(matrix))?, line(Scatter::Noise(Noise::equal(2.0)?.ar1(0.5)?))?);
    assert_close(&dense.coefficients()?, &markov.coefficients()?, 1e-14);
    assert_close(&dense.standard_errors()?, &markov.standard_errors()?, 1e-14);
    let constant = 5.0 * (4.0 * TAU).ln() + 4.0 * 0.75f64.ln() + 4.0;
    for fit in [dense, markov] {
        assert_close(&[fit.aic()? - fit.residual_sum_of_squares()?], &[constant], 1e-14);
    }
    Ok(())
}

#[test]
fn missing_rows_and_zero_weights_take_no_part() -> Result<()> {
    let (x, y) = (
        [0.0, f64::NAN, 1.0, 2.0, 3.0, 4.0, 9.0, 5.0],
        [0.0, 7.0, 1.0, 1.0, 3.0, 4.0, 9.0, f64::NAN],
    );
    let weights = Scatter::Weights(vec![3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 0.0, 3.0].into());
    let line = fit_with(&x, &y, weights, Model::degree(1)?)?;
    assert_eq!((line.data().missing(), line.data().count()), (&[1, 7][..], 5));
    assert_close(&line.standard_errors()?, &fit(&X, &Y, 1).standard_errors()?, 1e-15);
    assert_close(&line.residuals()?, &[0.2, 0.2, -0.8, 0.2, 0.2, 0.2], 1e-15);
    Ok(())
}

#[test]
fn leaving_one_out_matches_refitting() -> Result<()> {
    let model = Model::degree(2)?.with_ridge(0.5)?;
    let miss = |i: usize| {
        let mut y = Y;
        y[i] = f64::NAN;
        Ok((fit_with(&X, &y, Scatter::Unknown, model.clone())?.at(X[i])? - Y[i]).powi(2) / 5.0)
    };
    let expected = (0..5).map(miss).sum::<Result<f64>>()?;
    assert_close(
        &[fit_with(&X, &Y, Scatter::Unknown, model)?.leave_one_out_error()?],
        &[expected],
        1e-14,
    );
    Ok(())
}

#[test]
fn the_best_degree_is_that_of_the_curve() -> Result<()> {
    let x: Vec<f64> = (0..40).map(|i| f64::from(i) / 10.0).collect();
    for noise in [0.0, 0.05] {
        let y: Vec<f64> = x
            .iter()
            .zip([1.0, -1.0, -1.0, 1.0].iter().cycle())
            .map(|(x, e)| x * x * x - x + noise * e)
            .collect();
        assert_eq!(
            Fit::with_best_degree(&Observations::new(x.clone(), y)?, 0.0)?.model().highest(),
            3
        );
    }
    Ok(())
}

/// The means 1, 4, 1 lie 1, 2, 1 from the line y = 2, and each y lies 1 from its mean.
#[test]
fn repeats_test_the_lack_of_fit() -> Result<()> {
    let test = fit(&[0.0, 1.0, 2.0, 0.0, 1.0, 2.0], &[0.0, 3.0, 0.0, 2.0, 5.0, 2.0], 1)
        .lack_of_fit()?
        .unwrap();
    assert_close(&[test.f, test.freedom[0], test.freedom[1]], &[6.0, 1.0, 3.0], 1e-14);
    assert_eq!(fit(&X, &Y, 1).lack_of_fit()?, None);
    Ok(())
}

#[test]
fn high_degrees_and_many_points_keep_their_digits() -> Result<()> {
    let grid = |n: u32| (0..=n).map(|i| f64::from(i) / f64::from(n)).collect::<Vec<f64>>();
    let rough: Vec<f64> = (0..=100).map(|i| f64::from(i * i % 7 + 1)).collect();
    assert_close(&fit(&grid(100), &rough, 100).sample(&grid(100))?, &rough, 1e-12);
    for (n, degree) in [(4000, 200), (200_000, 14)] {
        let y: Vec<f64> = grid(n).iter().map(|x| x.exp()).collect();
        assert_close(&[fit(&grid(n), &y, degree).at(0.3)?], &[0.3f64.exp()], 1e-13);
    }
    Ok(())
}

/// Third differences are orthogonal to quadratics, and all these numbers are exact in `f64`.
#[test]
fn many_points_with_little_noise_keep_their_digits() -> Result<()> {
    let x: Vec<f64> = (0..40_000).map(|i| 100.0 + f64::from(i) / 1024.0).collect();
    for size in [0.0, 2f64.powi(-34), 64.0] {
        let noise = [1.0, -3.0, 3.0, -1.0].into_iter().cycle();
        let y: Vec<f64> = x.iter().zip(noise).map(|(x, e)| 3.0 + x * x + size * e).collect();
        let parabola = fit(&x, &y, 2);
        assert_close(&parabola.coefficients()?, &[3.0, 0.0, 1.0], 1e-12);
        assert_close(&[parabola.residual_sum_of_squares()?], &[2e5 * size * size], 1e-12);
    }
    Ok(())
}

#[test]
fn impossible_requests_say_why() -> Result<()> {
    let plain = |x: &[f64], y: &[f64], model| fit_with(x, y, Scatter::Unknown, model);
    assert_refused(
        plain(&[1.0, 1.0, 2.0], &[1.0, 2.0, 3.0], Model::degree(2)?),
        "highest possible degree is 1",
    );
    assert_refused(
        plain(&[-1.0, 0.0, 1.0], &[1.0, 2.0, 3.0], Model::with_powers(vec![1, 3])?),
        "distinct",
    );
    assert_refused(
        plain(&[-1.0, 0.0, 1.0], &[1.0, 2.0, 3.0], Model::with_powers(vec![0, 1, 3])?)?
            .coefficients(),
        "not independent",
    );
    assert_refused(plain(&X, &Y[1..], Model::degree(1)?), "same length");
    assert_refused(plain(&[1.0, 2.0], &[1.0, f64::INFINITY], Model::degree(0)?), "y[1] is inf");
    assert_refused(plain(&[1.0], &[f64::NAN], Model::degree(0)?), "nothing to fit");
    assert_refused(fit(&X, &Y, 4).standard_errors(), "exact");
    assert_refused(fit(&X, &Y, 4).leave_one_out_error(), "undetermined");
    assert_refused(fit(&X, &X, 1).p_values(), "exact");
    assert_refused(fit(&X, &[2.0; 5], 1).r_squared(), "does not vary");
    assert_refused(fit(&X, &Y, 1).anova(&fit(&X, &X, 2)), "same data");
    assert_refused(fit(&X, &Y, 1).predict(&X, 95.0), "0.95");
    assert_eq!(fit(&X, &[0.0; 5], 1).standard_errors()?, [0.0, 0.0]);
    Ok(())
}
