//! What compilers rewrite without fast-math must keep its bits.

use svesim_builtins::Math;
use svesim_lanes::{Format, junk};

#[test]
fn rewrites_keep_every_bit() {
    for (format, suffix) in [(Format::Double, ""), (Format::Single, "f")] {
        let round = |x: f64| format.to_f64(format.nearest(x));
        let call = |name: &str, x: f64, y: f64| {
            let math = Math::named(&format!("{name}{suffix}")).unwrap();
            format.to_f64(math.call([x, y, y].map(|it| format.nearest(it))))
        };
        let halves = (-2200..2200).map(|n| f64::from(n) / 2.0);
        let drawn = (0..20_000).map(|at| f64::from(junk::word(1, at) as i32) / 5e7);
        for x in halves.chain(drawn).chain([f64::INFINITY, -f64::INFINITY, -0.0]).map(round) {
            let same = |rule: &str, a: f64, b: f64| {
                assert!(
                    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan(),
                    "{rule}{suffix}, {x}: {a}, {b}"
                );
            };
            for n in [-3, -1, 1, 2, 3, 10] {
                same(
                    "pow(2^n, x)",
                    call("pow", 2f64.powi(n), x),
                    call("exp2", x * f64::from(n), 0.0),
                );
            }
            same("pow(10, x)", call("pow", 10.0, x), call("exp10", x, 0.0));
            same("pow(x, 2)", call("pow", x, 2.0), round(x * x));
            same("pow(x, 1)", call("pow", x, 1.0), x);
            same("pow(x, 0)", call("pow", x, 0.0), 1.0);
            same("pow(1, x)", call("pow", 1.0, x), 1.0);
            same("pow(x, -1)", call("pow", x, -1.0), round(1.0 / x));
            let root = if x == -f64::INFINITY { -x } else { round(x.sqrt().abs()) };
            same("pow(x, 0.5)", call("pow", x, 0.5), root);
            for odd in
                ["sin", "tan", "sinh", "tanh", "asin", "atan", "asinh", "atanh", "erf", "cbrt"]
            {
                same(odd, call(odd, -x, 0.0), -call(odd, x, 0.0));
            }
            for even in ["cos", "cosh"] {
                same(even, call(even, -x, 0.0), call(even, x, 0.0));
            }
            same("pow(-x, 6)", call("pow", -x, 6.0), call("pow", x, 6.0));
            same("hypot(-x, 3)", call("hypot", -x, 3.0), call("hypot", x, 3.0));
        }
    }
}
