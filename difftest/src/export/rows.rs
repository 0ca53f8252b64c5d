//! Values, layouts and stores as the C initialisers that the tables of `input.h` are made of.

use svesim_abi::{Argument, Call, CalleeSaved, Extension, Piece, Place};
use svesim_features::Mode;
use svesim_interp::interface::{Interface, Storage, ZaInterface};
use svesim_interp::{LaneType, Leaf, Shape};
use svesim_tools::words::clip;

use super::expected::Expected;
use super::frame::Frame;
use super::memory::Image;
use super::quote::{c_bytes, c_string};

pub(super) fn table(
    comment: &str,
    declaration: &str,
    rows: impl IntoIterator<Item = String>,
) -> String {
    let rows: String = rows.into_iter().map(|row| format!("  {{{row}}},\n")).collect();
    format!("\n// {comment}\nstatic {declaration}[] = {{\n{rows}  {{0}},\n}};\n")
}

pub(super) fn mask(mask: &[u8]) -> String {
    if mask.iter().all(|&it| it == 0xff) { "NULL".into() } else { c_bytes(mask) }
}

pub(super) fn value(name: &str, text: Option<&str>, leaf: &Leaf, bits: &[u8]) -> String {
    let kind = match leaf.shape.lane {
        LaneType::Ptr => "POINTER",
        LaneType::Int(64) => "MAY_POINT",
        _ => "PLAIN",
    };
    let text = text.map_or("NULL".into(), |it| c_string(&clip(it, 400)));
    let (lanes, size, bytes) = (leaf.shape.lanes, leaf.shape.lane.bytes(), c_bytes(&leaf.bytes));
    format!("{}, {text}, {kind}, {lanes}, {size}, {bytes}, {}", c_string(name), mask(bits))
}

/// `first` is the index of the value's first leaf.
fn piece(frame: &Frame, first: usize, piece: &Piece) -> String {
    let (lanes, (place, at)) = (piece.lanes_at(frame.vscale), frame.place(piece.place));
    let (extended_to, is_signed) = match piece.extension {
        Extension::None => (0, false),
        Extension::Zero(width) => (width, false),
        Extension::Sign(width) => (width, true),
    };
    let (value, bits, stride) = (first + piece.leaf as usize, &piece.bits, piece.stride);
    format!(
        "{value}, {}, {}, {}, {}, {stride}, {extended_to}, {is_signed}, {place}, {at}",
        lanes.start,
        lanes.len(),
        bits.start,
        bits.len()
    )
}

fn whole_register(place: Place) -> Piece {
    let (lanes, bits, extension) = (0..1, 0..64, Extension::None);
    Piece { leaf: 0, lanes, scalable: false, bits, stride: 64, extension, place }
}

/// A table within another.
pub(super) fn list(of: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("\n    {{{row}}},")).collect();
    format!("(const {of}[]){{{rows} {{0}}}}")
}

/// The parts of ZA's state among some values: each with its leaf and its shape.
pub(super) type Shared = Vec<(usize, Storage, Shape)>;

fn za_piece(&(leaf, storage, shape): &(usize, Storage, Shape)) -> String {
    let (lanes, bits, place) = (shape.lanes, shape.lane.bits(), storage.name().to_uppercase());
    format!("{leaf}, 0, {lanes}, 0, {bits}, {bits}, 0, false, {place}, 0")
}

/// `params` has the parameter of each leaf. The pointers to the frame's blocks follow those leaves.
/// `shared` are among the arguments, and among the results.
pub(super) fn layout(
    frame: &Frame,
    params: &[usize],
    interface: Interface,
    shared: [Shared; 2],
) -> String {
    let Call { arguments, result, stack_size, blocks, callee_saved: kept } = &frame.call;
    let (mut pieces, mut byvals) = (Vec::new(), Vec::new());
    for (param, argument) in arguments.iter().enumerate() {
        let first = params.partition_point(|&other| other < param);
        match argument {
            Argument::Pieces(own) => pieces.extend(own.iter().map(|it| piece(frame, first, it))),
            Argument::ByVal { size: 0, .. } => {}
            Argument::ByVal { offset, size } => byvals.push(format!("{first}, {offset}, {size}")),
        }
    }
    let blocks = (params.len()..).zip(blocks);
    pieces.extend(blocks.map(|(at, it)| piece(frame, at, &whole_register(it.pointer))));
    pieces.extend(shared[0].iter().map(za_piece));
    let result = result.iter().map(|it| piece(frame, 0, it)).chain(shared[1].iter().map(za_piece));
    let mode = match interface.mode {
        Some(Mode::Normal) => "NORMAL",
        Some(Mode::Streaming) => "STREAMING",
        None => "EITHER",
    };
    let za = match interface.za() {
        ZaInterface::Private => "PRIVATE",
        ZaInterface::Shared => "SHARED",
        ZaInterface::Agnostic => "AGNOSTIC",
    };
    let shares_zt0 = interface.sharing[Storage::Zt0 as usize].is_shared();
    format!(
        "{{\n  {},\n  {},\n  {},\n  {stack_size}, {:#x}, {:#x}, {:#x}, {}, {mode}, {za}, {shares_zt0}}}",
        list("struct piece", pieces),
        list("struct piece", result),
        list("struct byval", byvals),
        bit_set(kept.x()),
        bit_set(kept.z()),
        bit_set(kept.p()),
        if *kept == CalleeSaved::Sve { 0 } else { kept.z_bytes(1) }
    )
}

pub(super) fn pointer(address: u64) -> Leaf {
    let mut pointer = Leaf::zero(Shape::scalar(LaneType::Ptr));
    pointer.set(0, address);
    pointer
}

/// The rows for what has been written to input.
pub(super) fn stores(expected: &Expected, image: &Image) -> Vec<String> {
    let stores: Vec<_> = expected.memory.iter().collect();
    let runs = stores.chunk_by(|a, b| {
        a.0 + 1 == *b.0 && !image.objects.iter().any(|it| it.global.is_some() && it.base == *b.0)
    });
    let row = |run: &[(&u64, &(u8, u8))]| {
        let (bytes, bits): (Vec<u8>, Vec<u8>) = run.iter().map(|it| *it.1).unzip();
        format!("{:#x}, {}, {}, {}", run[0].0, run.len(), c_bytes(&bytes), mask(&bits))
    };
    runs.map(row).collect()
}

fn bit_set(registers: impl Iterator<Item = u8>) -> u64 {
    registers.map(|n| 1 << n).sum()
}
