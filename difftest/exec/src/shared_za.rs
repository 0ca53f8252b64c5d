//! ZA and ZT0 as arguments and results, where a function shares them.

use svesim_interp::interface::{self, Interface, Sharing, Storage};
use svesim_interp::{LaneType, Leaf, Shape};
use svesim_ir::Function;
use svesim_lanes::{Format, VectorLength};

use crate::show;

/// One part, and its places among the leaves of a signature.
#[derive(Clone, Copy)]
pub struct Shared {
    pub storage: Storage,
    pub shape: Shape,
    /// There is none for state that is only output.
    pub argument: Option<usize>,
    pub result: usize,
}

pub(crate) fn shape(storage: Storage, lane: LaneType, svl: VectorLength) -> Shape {
    Shape::vector(lane, storage.bytes(svl) / lane.bytes())
}

/// What a function's intrinsics take the elements of ZA to be. Inputs are drawn as such, and shown so.
fn element(function: &Function) -> Option<LaneType> {
    let of_call = |(name, call): (&str, &svesim_ir::Call)| {
        let types = call.args.iter().map(|it| function.type_of(&it.value));
        let vector = types.rev().find(|it| it.is_vector() && it.scalar_bits() > Some(1));
        let lane = Shape::of(vector?, VectorLength::MIN).ok()?.pop()?.lane;
        let has = |word| name.split('.').any(|it| it == word);
        let widens = has("wide") || has("za32") || has("vg2x1") || has("vg2x2") || has("vg2x4");
        Some(match lane {
            LaneType::Int(16) if has("wide") || has("za64") => LaneType::I64,
            LaneType::Int(_) if widens => LaneType::Int(32),
            LaneType::Float(_) if widens => LaneType::Float(Format::Single),
            lane => lane,
        })
    };
    let on_za = |it: &(&str, _)| Storage::of_intrinsic(it.0) == Some(Storage::Za);
    interface::intrinsics(function).filter(on_za).filter_map(of_call).min_by_key(|it| it.bits())
}

/// Those of a function that has so many leaves of its own among its arguments, and in its result.
pub(crate) fn of(
    (interface, body): (Interface, Option<&Function>),
    svl: VectorLength,
    [arguments, results]: [usize; 2],
) -> Vec<Shared> {
    let mut arguments = arguments..;
    let part = |(storage, result): (Storage, usize)| {
        let stated = body.filter(|_| storage == Storage::Za).and_then(element);
        let is_input = interface.sharing[storage as usize] != Sharing::Out;
        Shared {
            storage,
            shape: shape(storage, stated.unwrap_or(LaneType::Int(32)), svl),
            argument: if is_input { arguments.next() } else { None },
            result,
        }
    };
    interface.parts(Sharing::is_shared).zip(results..).map(part).collect()
}

/// The side of a tile of these lanes, and how many such tiles ZA has.
pub(crate) fn tiles(shape: Shape) -> (usize, usize) {
    (shape.bytes().isqrt() / shape.lane.bytes(), shape.lane.bytes())
}

/// A lane of a part, as `za1h.s[2], lane 3`.
pub fn lane_name(storage: Storage, shape: Shape, lane: usize) -> String {
    let ((side, count), size) = (tiles(shape), shape.lane.element_size());
    match (storage, size.map_or('b', |it| it.suffix())) {
        (Storage::Zt0, suffix) => format!("zt0.{suffix}, lane {lane}"),
        (Storage::Za, suffix) => {
            let (vector, lane) = (lane / side, lane % side);
            format!("za{}h.{suffix}[{}], lane {lane}", vector % count, vector / count)
        }
    }
}

/// A part by name and value: ZT0 as a vector, and ZA as a matrix for each tile, with one slice to a
/// line. With `old`, only the tiles that have changed are there.
pub fn show(storage: Storage, leaf: &Leaf, old: Option<&Leaf>) -> Vec<(String, String)> {
    let ((side, count), size) = (tiles(leaf.shape), leaf.shape.lane.element_size());
    let suffix = size.map_or('b', |it| it.suffix());
    if storage == Storage::Zt0 {
        return vec![(format!("zt0.{suffix}"), show::value(std::slice::from_ref(leaf)))];
    }
    let slices = |tile: usize| (0..side).map(move |slice| (slice * count + tile) * side);
    let is_changed = |&tile: &usize| {
        let is_kept = |old: &Leaf, at| {
            old.lane_bytes(at) == leaf.lane_bytes(at) && old.shadow[at] == leaf.shadow[at]
        };
        old.is_none_or(|old| !slices(tile).flat_map(|at| at..at + side).all(|at| is_kept(old, at)))
    };
    let matrix = |tile: usize| {
        let row = |start: usize| show::lanes((start..start + side).map(|at| show::lane(leaf, at)));
        let rows = Vec::from_iter((0..).zip(slices(tile).map(row)));
        let lines = rows.chunk_by(|a, b| a.1 == b.1).map(|run| match (run[0].0, run.len()) {
            (_, len) if len == side => format!("{} in every slice", run[0].1),
            (first, 1) => format!("\n    [{first}] {}", run[0].1),
            (first, len) => format!("\n    [{first}-{}] {}", first + len - 1usize, run[0].1),
        });
        (format!("za{tile}.{suffix}"), lines.collect())
    };
    (0..count).filter(is_changed).map(matrix).collect()
}
