//! `input.h`: a scene as the tables that driver.c reads. No name is ever outside a string literal.

use svesim_abi::{Argument, Call, CalleeSaved, Extension, Piece, Place};
use svesim_exec::signature::Signature;
use svesim_exec::{Spot, show};
use svesim_interp::{LaneType, Leaf, Shape};
use svesim_memory::{STACK_TOP, Stop};
use svesim_refine::Judge;
use svesim_tools::words::clip;

use super::expected::Expected;
use super::frame::Frame;
use super::memory::Image;
use super::quote::{c_bytes, c_string};
use super::scene::Scene;
use super::world_tables;

const STACK_SIZE: u64 = 1 << 26;
/// How much of the stack below sp starts as junk. The rest is zero.
const STACK_JUNK: u64 = 1 << 16;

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

/// `params` has the parameter of each leaf. The pointers to the frame's blocks follow those leaves.
pub(super) fn layout(frame: &Frame, params: &[usize], is_streaming: bool) -> String {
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
    format!(
        "{{\n  {},\n  {},\n  {},\n  {stack_size}, {:#x}, {:#x}, {:#x}, {}, {is_streaming}}}",
        list("struct piece", pieces),
        list("struct piece", result.iter().map(|it| piece(frame, 0, it))),
        list("struct byval", byvals),
        bit_set(kept.x()),
        bit_set(kept.z()),
        bit_set(kept.p()),
        if *kept == CalleeSaved::Sve { 0 } else { kept.z_bytes(1) }
    )
}

fn arguments(scene: &Scene, signature: &Signature) -> String {
    let values = signature.leaves.iter().zip(&scene.args).map(|(param, leaf)| {
        let text = scene.shown.iter().find(|it| it.name == param.name).map(|it| &*it.value);
        value(&param.name, text, leaf, &[])
    });
    let blocks = scene.frame.blocks.iter().map(|&address| {
        value("memory for values that no register holds", None, &pointer(address), &[])
    });
    let params: Vec<_> = signature.leaves.iter().map(|it| it.param).collect();
    let comment = "name, text, kind, lanes, lane size, bytes";
    table(comment, "const struct value arguments", values.chain(blocks))
        + &format!(
            "\nstatic const struct layout layout = {};\n",
            layout(&scene.frame, &params, scene.is_streaming)
        )
}

pub(super) fn pointer(address: u64) -> Leaf {
    let mut pointer = Leaf::zero(Shape::scalar(LaneType::Ptr));
    pointer.set(0, address);
    pointer
}

fn results(scene: &Scene) -> String {
    let leaves = scene.expected.as_ref().map_or(&[][..], |it| &it.result);
    let values = leaves.iter().enumerate().map(|(at, (leaf, bits))| {
        let name = if leaves.len() > 1 { format!("result.{at}") } else { "result".into() };
        let is_view = (scene.world.record.last.roots.iter())
            .any(|it| it.0 == Spot::Lane { leaf: at, lane: 0 } && leaf.shape.lanes == 1);
        let text = match is_view {
            true => "a pointer to memory of its own".into(),
            false => show::value(std::slice::from_ref(leaf)),
        };
        value(&name, Some(&text), leaf, bits)
    });
    table("What svesim computed from the source.", "const struct value expected_result", values)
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
    let stores = scene.expected.iter().flat_map(|it| stores(it, image));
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

pub(super) fn text(scene: &Scene, judge: &Judge) -> String {
    let signature = &judge.pair.signature;
    let numbers = [
        ("MEMORY_SEED", scene.memory_seed),
        ("REGISTER_SEED", scene.register_seed),
        ("STACK_POINTER", scene.frame.sp),
    ];
    let flags = [
        ("NEEDS_SME", scene.needs_sme),
        ("CHECK_MEMORY", scene.expected.is_some()),
        ("CHECK_CONVENTION", scene.checks_convention),
        ("CHECK_EXTENSION", scene.checks_extension),
        ("FAULT_IS_A_HANG", scene.stop == Some(Stop::OutOfSteps)),
        ("FAULT_IS_ILLEGAL", matches!(scene.stop, Some(Stop::Illegal(_)))),
        (
            "ALL_IS_OPEN",
            scene.expected.as_ref().is_none_or(|it| it.is_all_open()) && scene.world.is_idle(),
        ),
        ("MAY_MISS", !scene.caveats.is_empty()),
    ];
    let numbers = numbers.map(|(name, value)| format!("#define {name} UINT64_C({value:#x})\n"));
    let flags = flags.map(|(name, value)| format!("#define {name} {value}\n"));
    let [source, target] = scene.vscales;
    format!(
        "// The input and the expected output, for driver.c, which describes the types.\n\n\
         static const char function_name[] = {};\n\
         static const int vscales[] = {{{source}, {target}}};\n{}{}\n{}\n{}{}{}",
        c_string(&format!("@{}", signature.header.name)),
        arguments(scene, signature),
        results(scene),
        memory(scene),
        numbers.concat(),
        flags.concat(),
        world_tables::text(&scene.world, &scene.image, judge)
    )
}
