//! `--arg`: the values that the user gives to arguments.

use num_bigint::BigInt;
use svesim_exec::signature::{ParamLeaf, Signature};
use svesim_interp::shadow::POISON;
use svesim_interp::{Form, LaneType, Leaf, Shape};
use svesim_tools::Error;

/// What is known of one leaf of the signature.
#[derive(Clone, Debug, Default)]
pub enum Known {
    #[default]
    Nothing,
    /// The user has asked for a generated value.
    Generated,
    Value(Leaf),
    /// A pointer to memory that starts with these bytes.
    Buffer(Vec<u8>),
}

impl Known {
    pub fn allows(&self, leaf: &Leaf) -> bool {
        match self {
            Self::Nothing | Self::Generated => true,
            Self::Value(value) => value == leaf,
            Self::Buffer(_) => false,
        }
    }
}

fn integer(text: &str) -> Option<BigInt> {
    let (negative, digits) = text.strip_prefix('-').map_or((false, text), |digits| (true, digits));
    let hex = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let magnitude = num_bigint::BigUint::parse_bytes(
        hex.unwrap_or(digits).as_bytes(),
        if hex.is_some() { 16 } else { 10 },
    )?;
    Some(if negative { -BigInt::from(magnitude) } else { magnitude.into() })
}

fn set_lane(leaf: &mut Leaf, lane: usize, text: &str) -> Result<(), String> {
    let bits = leaf.shape.lane.bits();
    match (leaf.shape.lane, text) {
        (_, "poison") => leaf.shadow[lane] = POISON,
        (LaneType::Int(1), "true" | "false") => leaf.set(lane, (text == "true").into()),
        (LaneType::Ptr, "null" | "0") => {}
        (LaneType::Ptr, _) => return Err(
            "a pointer is `null`, `_` for a generated object, or its contents, as in `i32:1,2,3`"
                .into(),
        ),
        (LaneType::Float(format), _) if !text.starts_with("0x") => {
            leaf.set(
                lane,
                format.nearest(text.parse().map_err(|_| format!("`{text}` is not a number"))?),
            );
        }
        _ => {
            let value = integer(text).ok_or_else(|| format!("`{text}` is not an integer"))?;
            let modulus = BigInt::from(1) << bits;
            if value >= modulus || value < -(&modulus >> 1u8) {
                return Err(format!("{text} does not fit in {bits} bits"));
            }
            leaf.set_bytes(lane, &(value + modulus).to_bytes_le().1);
        }
    }
    Ok(())
}

fn items(text: &str) -> Vec<&str> {
    text.trim_matches(['<', '>', '[', ']', ' ']).split(',').map(str::trim).collect()
}

/// A list fills a vector by repeating, since its length depends on vscale.
fn value(text: &str, shape: Shape) -> Result<Leaf, String> {
    let (mut leaf, mut items) = (Leaf::zero(shape), items(text));
    if shape.form == Form::Counter {
        let bits = value(text, Shape::scalar(LaneType::Int(16)))?.get(0);
        (0..16).for_each(|bit| leaf.set(bit, bits >> bit));
        return Ok(leaf);
    }
    if shape.form == Form::Scalar {
        items = vec![text];
    }
    items
        .iter()
        .cycle()
        .take(shape.lanes)
        .enumerate()
        .try_for_each(|(lane, item)| set_lane(&mut leaf, lane, item))?;
    Ok(leaf)
}

fn known(text: &str, leaf: &ParamLeaf) -> Result<Known, String> {
    match text.split_once(':').filter(|_| leaf.shape == Shape::scalar(LaneType::Ptr)) {
        _ if text == "_" => Ok(Known::Generated),
        None => value(text, leaf.shape).map(Known::Value),
        Some((ty, list)) => {
            let header = svesim_ir::parse_signature(&format!("{ty} ()"))
                .map_err(|_| format!("`{ty}` is not a type"))?;
            let shapes = Shape::of(&header.return_type, svesim_lanes::VectorLength::MIN)?;
            let [
                Shape {
                    lane: lane @ (LaneType::Int(_) | LaneType::Float(_)),
                    form: Form::Scalar,
                    ..
                },
            ] = shapes[..]
            else {
                return Err(format!("`{ty}` is not an integer or floating-point type"));
            };
            let contents = value(list, Shape::vector(lane, items(list).len()))?;
            match contents.shadow.contains(&POISON) {
                true => Err("given memory cannot hold poison".into()),
                false => Ok(Known::Buffer(contents.bytes)),
            }
        }
    }
}

/// The leaf that a name such as `n`, `%n` or `2` stands for.
pub(crate) fn find(signature: &Signature, name: &str) -> Result<usize, String> {
    let (name, leaves) = (name.trim().trim_start_matches('%'), &signature.leaves);
    let by_name = leaves.iter().position(|leaf| leaf.name[1..] == *name || leaf.name == name);
    by_name.or_else(|| leaves.iter().position(|leaf| name.parse() == Ok(leaf.param))).ok_or_else(
        || {
            let names: Vec<_> = leaves.iter().map(|leaf| leaf.name.as_str()).collect();
            format!(
                "there is no argument %{name}; there are {}",
                if names.is_empty() { "none".into() } else { names.join(", ") }
            )
        },
    )
}

/// What the options say of each leaf. Values with no name go to the leaves in order, passing
/// over the pointers if there are just enough for the others.
pub fn parse(args: &[String], signature: &Signature) -> Result<Vec<Known>, Error> {
    let (leaves, function) = (&signature.leaves, &signature.header.name);
    let wrong = |flag, text, why| Error::usage(format!("{flag} '{text}' for @{function}: {why}"));
    let mut all = vec![Known::Nothing; leaves.len()];
    let (named, unnamed): (Vec<_>, Vec<_>) = args.iter().partition(|text| text.contains('='));
    for text in named {
        let (name, value) = text.split_once('=').unwrap_or_default();
        let at = find(signature, name).map_err(|why| wrong("--arg", text, why))?;
        all[at] = known(value.trim(), &leaves[at]).map_err(|why| wrong("--arg", text, why))?;
    }
    let mut free: Vec<usize> =
        (0..leaves.len()).filter(|&at| matches!(all[at], Known::Nothing)).collect();
    if free.iter().filter(|&&at| leaves[at].input.is_none()).count() == unnamed.len() {
        free.retain(|&at| leaves[at].input.is_none());
    }
    for (index, text) in unnamed.into_iter().enumerate() {
        let too_many = || {
            wrong(
                "--arg",
                text,
                format!(
                    "it takes only {}",
                    svesim_tools::words::count(leaves.len() as u64, "argument")
                ),
            )
        };
        let at = *free.get(index).ok_or_else(too_many)?;
        all[at] = known(text.trim(), &leaves[at])
            .map_err(|why| wrong("--arg", text, format!("{}: {why}", leaves[at].name)))?;
    }
    Ok(all)
}

pub fn reject_poison(known: &[Known]) -> Result<(), Error> {
    match known
        .iter()
        .any(|known| matches!(known, Known::Value(leaf) if leaf.shadow.contains(&POISON)))
    {
        true => Err(Error::usage("--arg: machine code cannot be given poison")),
        false => Ok(()),
    }
}
