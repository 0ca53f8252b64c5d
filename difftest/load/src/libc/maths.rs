//! The functions of `math.h`. Each hands its arguments to the simulator's own.

use std::collections::BTreeSet;

use svesim_builtins::REFERENCE_PREFIX;

use super::{ATTRIBUTE, FIXED_ATTRIBUTE};

/// The type of the result, the parameters, and the names for doubles. `F` is the float's type.
const PURE: [(&str, &str, &str); 8] = [
    (
        "F",
        "F %x",
        "acos asin atan cos sin tan acospi asinpi atanpi cospi sinpi tanpi acosh asinh atanh cosh sinh
        tanh exp exp10 exp10m1 exp2 exp2m1 expm1 log log10 log10p1 log1p logp1 log2 log2p1 logb cbrt
        fabs rsqrt sqrt erf erfc lgamma tgamma ceil floor nearbyint rint round roundeven trunc nextup
        nextdown j0 j1 y0 y1",
    ),
    ("F", "F %y, F %x", "atan2 atan2pi"),
    (
        "F",
        "F %x, F %y",
        "hypot pow powr fmod remainder copysign nextafter fdim fmax fmin fmaximum fminimum
        fmaximum_mag fminimum_mag fmaximum_num fminimum_num fmaximum_mag_num fminimum_mag_num",
    ),
    ("F", "F %x, F %y, F %z", "fma"),
    ("F", "F %x, i32 %n", "ldexp scalbn"),
    ("F", "F %x, i64 %n", "scalbln compoundn pown rootn"),
    ("i32", "F %x", "ilogb"),
    ("i64", "F %x", "llogb lrint llrint lround llround"),
];

/// A function that stores through pointers, as calls of pure ones that take all its other parameters.
struct Storing {
    /// With `#` where that for singles has an `f`.
    names: &'static [&'static str],
    params: &'static str,
    /// The function that gives the result.
    result: Option<&'static str>,
    /// The name of each pointer, the type that is stored there, and the function that gives it.
    stores: &'static [[&'static str; 3]],
}

/// Arm's libraries have `cexpi` and `modf_stret` only as vector variants, which return these outputs.
const STORING: [Storing; 5] = [
    Storing {
        names: &["sincos#", "cexpi#"],
        params: "F %x",
        result: None,
        stores: &[["sin", "F", "sin"], ["cos", "F", "cos"]],
    },
    Storing {
        names: &["sincospi#", "cexpipi#"],
        params: "F %x",
        result: None,
        stores: &[["sin", "F", "sinpi"], ["cos", "F", "cospi"]],
    },
    Storing {
        names: &["modf#", "modf#_stret"],
        params: "F %x",
        result: Some("part"),
        stores: &[["iptr", "F", "trunc"]],
    },
    Storing {
        names: &["frexp#"],
        params: "F %x",
        result: Some("fraction"),
        stores: &[["p", "i32", "exponent"]],
    },
    Storing {
        names: &["remquo#"],
        params: "F %x, F %y",
        result: Some("remainder"),
        stores: &[["quo", "i32", "quotient"]],
    },
];

struct Writer {
    float: &'static str,
    suffix: &'static str,
    text: String,
    declarations: BTreeSet<String>,
}

impl Writer {
    fn typed(&self, text: &str) -> String {
        text.replace('F', self.float)
    }

    fn call(&mut self, ty: &str, name: &str, params: &str) -> String {
        let (ty, params) = (self.typed(ty), self.typed(params));
        let callee = format!("{ty} @{REFERENCE_PREFIX}{name}{}({params})", self.suffix);
        self.declarations.insert(format!("declare {callee}\n"));
        format!("call {callee}")
    }

    /// `outputs` are the parameters after `params`, each with its comma.
    fn define(&mut self, [ty, name, params, outputs]: [&str; 4], body: &str) {
        let (ty, params) = (self.typed(ty), self.typed(params).replace('%', "noundef %"));
        let fixed = match name.starts_with("remquo") {
            true => format!(" \"{FIXED_ATTRIBUTE}\"=\"quotient\""),
            false => String::new(),
        };
        let end = if ty == "void" { "" } else { " %result" };
        self.text += &format!(
            "define {ty} @{name}({params}{outputs}) \"{ATTRIBUTE}\"{fixed} {{\n{body}  ret {ty}{end}\n}}\n\n"
        );
    }

    fn storing(&mut self, name: &str, Storing { params, result, stores, .. }: &Storing) {
        let (mut outputs, mut body) = (String::new(), String::new());
        for [pointer, ty, function] in *stores {
            let (call, ty) = (self.call(ty, function, params), self.typed(ty));
            let align = if ty == "double" { 8 } else { 4 };
            outputs += &format!(", ptr noalias noundef nonnull align {align} %{pointer}");
            body += &format!("  %{pointer}.value = {call}\n");
            body += &format!("  store {ty} %{pointer}.value, ptr %{pointer}\n");
        }
        body.extend(result.map(|it| format!("  %result = {}\n", self.call("F", it, params))));
        let ty = if result.is_some() { "F" } else { "void" };
        self.define([ty, &name.replace('#', self.suffix), params, &outputs], &body);
    }
}

pub(super) fn all() -> String {
    let in_format = |(float, suffix)| {
        let mut writer =
            Writer { float, suffix, text: String::new(), declarations: BTreeSet::new() };
        for (ty, params, names) in PURE {
            for name in names.split_whitespace() {
                let body = format!("  %result = {}\n", writer.call(ty, name, params));
                writer.define([ty, &format!("{name}{suffix}"), params, ""], &body);
            }
        }
        for function in &STORING {
            function.names.iter().for_each(|name| writer.storing(name, function));
        }
        writer.text + &String::from_iter(writer.declarations)
    };
    [("double", ""), ("float", "f")].map(in_format).join("\n")
}
