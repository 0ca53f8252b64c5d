//! Values as text.

use svesim_interp::shadow::{self, EITHER_SIGN, NAN, OR_NAN, POISON, UNDEF_ARGUMENT};
use svesim_interp::{Form, LaneType, Leaf};
use svesim_lanes::vector::sign_extend;
use svesim_lanes::{Counter, Format, VectorLength};

/// A list of lanes, with long runs of one value folded: `<1, 0 × 63>`.
pub fn lanes(lanes: impl Iterator<Item = String>) -> String {
    let lanes: Vec<String> = lanes.collect();
    let runs = lanes.chunk_by(|a, b| a == b).map(|run| match run.len() {
        ..=4 => run.join(", "),
        count => format!("{} × {count}", run[0]),
    });
    format!("<{}>", runs.collect::<Vec<_>>().join(", "))
}

pub fn mask(lanes: &[bool]) -> String {
    match lanes.iter().filter(|&&active| active).count() {
        0 => "none active".into(),
        count if count == lanes.len() => "all active".into(),
        count if !lanes[..count].contains(&false) => format!("first {count} active"),
        _ => lanes.iter().map(|&active| if active { '1' } else { '0' }).collect(),
    }
}

/// What a shadow says in place of a value.
pub fn shadow(shadow: u8) -> Option<&'static str> {
    match shadow::of_byte(shadow) {
        0 | EITHER_SIGN | OR_NAN => None,
        UNDEF_ARGUMENT => Some("undef"),
        NAN => Some("any NaN"),
        shadow if shadow & POISON != 0 => Some("poison"),
        _ => Some("any value"),
    }
}

/// One lane as a person would write it: small integers in decimal, and floats as numbers.
pub fn lane(leaf: &Leaf, at: usize) -> String {
    let value = leaf.get(at);
    match (shadow(leaf.shadow[at]), leaf.shape.lane) {
        (Some(text), _) => text.into(),
        (_, LaneType::Int(1)) => value.to_string(),
        (_, LaneType::Int(bits @ ..=64)) if sign_extend(value, bits).unsigned_abs() < 1 << 16 => {
            sign_extend(value, bits).to_string()
        }
        (_, LaneType::Float(format)) => match leaf.shadow[at] {
            EITHER_SIGN => format!("±{}", float(format, format.magnitude(value))),
            OR_NAN => format!("{} or any NaN", float(format, value)),
            _ => float(format, value),
        },
        _ => bits(leaf, at),
    }
}

pub fn float(format: Format, bits: u64) -> String {
    match format {
        _ if format.is_nan(bits) => format!("NaN({bits:#x})"),
        Format::Double => format!("{:?}", f64::from_bits(bits)),
        _ => format!("{:?}", format.to_f64(bits) as f32),
    }
}

/// One lane's bits in hexadecimal.
pub fn bits(leaf: &Leaf, at: usize) -> String {
    shadow(leaf.shadow[at]).map_or_else(|| format!("{:#x}", leaf.get_wide(at)), str::to_owned)
}

fn leaf(leaf: &Leaf) -> String {
    let (all, ordinary) = (0..leaf.shape.lanes, leaf.shadow.iter().all(|&shadow| shadow == 0));
    match (leaf.shape.form, VectorLength::from_vscale(leaf.shape.lanes as u32 / 16)) {
        (Form::Scalar, _) => lane(leaf, 0),
        (Form::Counter, Some(vl)) if ordinary => {
            Counter((0..16).map(|bit| u16::from(leaf.bytes[bit]) << bit).sum())
                .describe(vl)
                .to_string()
        }
        _ if ordinary && leaf.shape.lane == LaneType::BOOL => {
            mask(&all.map(|at| leaf.get(at) != 0).collect::<Vec<_>>())
        }
        _ => lanes(all.map(|at| lane(leaf, at))),
    }
}

fn aggregate(leaves: Vec<String>) -> String {
    if let [only] = &leaves[..] { only.clone() } else { format!("{{{}}}", leaves.join(", ")) }
}

pub fn value(leaves: &[Leaf]) -> String {
    aggregate(leaves.iter().map(leaf).collect())
}

/// A value for scripts: every lane, in hexadecimal.
pub fn exact(leaves: &[Leaf]) -> String {
    let one = |leaf: &Leaf| match leaf.shape.form {
        Form::Scalar => bits(leaf, 0),
        _ => format!(
            "<{}>",
            (0..leaf.shape.lanes).map(|at| bits(leaf, at)).collect::<Vec<_>>().join(", ")
        ),
    };
    aggregate(leaves.iter().map(one).collect())
}

/// Bytes in hexadecimal, with long runs folded.
pub fn bytes(bytes: &[u8]) -> String {
    let runs = bytes.chunk_by(|a, b| a == b).map(|run| match run.len() {
        ..=8 => vec![format!("{:02x}", run[0]); run.len()].join(" "),
        count => format!("({:02x} × {count})", run[0]),
    });
    runs.collect::<Vec<_>>().join(" ")
}
