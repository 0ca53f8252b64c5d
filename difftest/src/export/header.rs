//! `input.h`: a scene as the tables that driver.c reads. No name is ever outside a string literal.

use svesim_abi::{Argument, CalleeSaved, Extension, Piece, Place};
use svesim_exec::show;
use svesim_exec::signature::Signature;
use svesim_interp::{LaneType, Leaf, Shape};
use svesim_memory::{STACK_TOP, Stop};
use svesim_tools::words::clip;

use super::frame::Frame;
use super::quote::{c_bytes, c_string};
use super::scene::Scene;

const STACK_SIZE: u64 = 1 << 26;
/// How much of the stack below sp starts as junk. The rest is zero.
const STACK_JUNK: u64 = 1 << 16;

fn table(comment: &str, declaration: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rows: String = rows.into_iter().map(|row| format!("  {{{row}}},\n")).collect();
    format!("\n// {comment}\nstatic {declaration}[] = {{\n{rows}  {{0}},\n}};\n")
}

fn mask(mask: &[u8]) -> String {
    if mask.iter().all(|&it| it == 0xff) { "NULL".into() } else { c_bytes(mask) }
}

fn value(name: &str, text: Option<&str>, leaf: &Leaf, bits: &[u8]) -> String {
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

const PIECE: &str = "value, first lane, lanes, first bit, bits, stride, extended to, signed, place";

fn arguments(scene: &Scene, signature: &Signature) -> String {
    let (frame, mut pieces, mut byvals) = (&scene.frame, Vec::new(), Vec::new());
    let values = signature.leaves.iter().zip(&scene.args).map(|(param, leaf)| {
        let text = scene.shown.iter().find(|it| it.name == param.name).map(|it| &*it.value);
        value(&param.name, text, leaf, &[])
    });
    let mut values: Vec<_> = values.collect();
    for (param, argument) in frame.call.arguments.iter().enumerate() {
        let first = signature.leaves.partition_point(|leaf| leaf.param < param);
        match argument {
            Argument::Pieces(own) => pieces.extend(own.iter().map(|it| piece(frame, first, it))),
            Argument::ByVal { size: 0, .. } => {}
            Argument::ByVal { offset, size } => byvals.push(format!("{first}, {offset}, {size}")),
        }
    }
    for (block, &address) in frame.call.blocks.iter().zip(&frame.blocks) {
        let mut pointer = Leaf::zero(Shape::scalar(LaneType::Ptr));
        pointer.set(0, address);
        pieces.push(piece(frame, values.len(), &whole_register(block.pointer)));
        values.push(value("memory for values that no register holds", None, &pointer, &[]));
    }
    table("name, text, kind, lanes, lane size, bytes", "const struct value arguments", values)
        + &table(PIECE, "const struct piece argument_pieces", pieces)
        + &table("value, offset from sp, size", "const struct byval byvals", byvals)
}

fn results(scene: &Scene) -> String {
    let leaves = scene.expected.as_ref().map_or(&[][..], |it| &it.result);
    let values = leaves.iter().enumerate().map(|(at, (leaf, bits))| {
        let name = if leaves.len() > 1 { format!("result.{at}") } else { "result".into() };
        value(&name, Some(&show::value(std::slice::from_ref(leaf))), leaf, bits)
    });
    let pieces = scene.frame.call.result.iter().map(|it| piece(&scene.frame, 0, it));
    table("What svesim computed from the source.", "const struct value expected_result", values)
        + &table(PIECE, "const struct piece result_pieces", pieces)
}

fn memory(scene: &Scene) -> String {
    let (image, sp, mut text) = (&scene.image, scene.frame.sp, String::new());
    let mut objects = vec![format!("\"sp\", {sp:#x}, {:#x}, {STACK_TOP:#x}", sp - STACK_SIZE)];
    for object in &image.objects {
        let (name, base, addresses) = (c_string(&object.name), object.base, &object.addresses);
        let mut row = format!("{name}, {base:#x}, {:#x}, {:#x}", addresses.start, addresses.end);
        if let Some(index) = object.global {
            let size = (addresses.end - addresses.start).max(1);
            // A side that defines it overrides this.
            text += &format!(
                "__attribute__((weak, aligned(256))) char source_global_{index}[{size}], target_global_{index}[{size}];\n"
            );
            row += &format!(", {{source_global_{index}, target_global_{index}}}");
        }
        objects.push(row);
    }
    let windows = image.windows.iter().map(|it| format!("{:#x}, {}", it.start, it.end - it.start));
    let initial = (image.initial.iter())
        .map(|it| format!("{:#x}, {}, {}", it.address, it.bytes.len(), c_bytes(&it.bytes)));
    let stores: Vec<_> = scene.expected.iter().flat_map(|it| &it.memory).collect();
    let stores = stores.chunk_by(|a, b| {
        a.0 + 1 == *b.0 && !image.objects.iter().any(|it| it.global.is_some() && it.base == *b.0)
    });
    let stores = stores.map(|run| {
        let (bytes, bits): (Vec<u8>, Vec<u8>) = run.iter().map(|it| *it.1).unzip();
        format!("{:#x}, {}, {}, {}", run[0].0, run.len(), c_bytes(&bytes), mask(&bits))
    });
    let guard = scene.guard.as_ref().map_or("0".into(), |it| {
        let protection = if it.readable { "PROT_READ" } else { "PROT_NONE" };
        format!("{:#x}, {:#x}, {}, {protection}", it.inside, it.edge, it.below)
    });
    let junk = sp - STACK_JUNK;
    text + &table("name, base, start, end", "struct object objects", objects)
        + &table("These start as junk, and are compared.", "const struct stretch windows", windows)
        + &table("What the source reads.", "const struct stretch initial_memory", initial)
        + &table("What it writes.", "const struct stretch expected_memory", stores)
        + &format!(
            "\nstatic const struct stretch stack_junk = {{{junk:#x}, {}}};\n",
            STACK_TOP - junk
        )
        + &format!("static const struct guard guard = {{{guard}}};\n")
}

fn bit_set(registers: impl Iterator<Item = u8>) -> u64 {
    registers.map(|n| 1 << n).sum()
}

pub(super) fn text(scene: &Scene, signature: &Signature) -> String {
    let kept = scene.frame.call.callee_saved;
    let numbers = [
        ("MEMORY_SEED", scene.memory_seed),
        ("REGISTER_SEED", scene.register_seed),
        ("STACK_POINTER", scene.frame.sp),
        ("KEPT_X", bit_set(kept.x())),
        ("KEPT_Z", bit_set(kept.z())),
        ("KEPT_P", bit_set(kept.p())),
        ("KEPT_Z_BYTES", if kept == CalleeSaved::Sve { 0 } else { kept.z_bytes(1) as u64 }),
    ];
    let flags = [
        ("STREAMING", scene.is_streaming),
        ("NEEDS_SME", scene.needs_sme),
        ("CHECK_MEMORY", scene.expected.is_some()),
        ("CHECK_CONVENTION", scene.checks_convention),
        ("CHECK_EXTENSION", scene.checks_extension),
        ("FAULT_IS_A_HANG", scene.stop == Some(Stop::OutOfSteps)),
        ("FAULT_IS_ILLEGAL", matches!(scene.stop, Some(Stop::Illegal(_)))),
        ("ALL_IS_OPEN", scene.expected.as_ref().is_none_or(|it| it.is_all_open())),
        ("MAY_MISS", !scene.caveats.is_empty()),
    ];
    let numbers = numbers.map(|(name, value)| format!("#define {name} UINT64_C({value:#x})\n"));
    let flags = flags.map(|(name, value)| format!("#define {name} {value}\n"));
    let [source, target] = scene.vscales;
    format!(
        "// The input and the expected output, for driver.c, which describes the types.\n\n\
         static const char function_name[] = {};\n\
         static const int vscales[] = {{{source}, {target}}};\n{}{}\n{}\n{}{}",
        c_string(&format!("@{}", signature.header.name)),
        arguments(scene, signature),
        results(scene),
        memory(scene),
        numbers.concat(),
        flags.concat()
    )
}
