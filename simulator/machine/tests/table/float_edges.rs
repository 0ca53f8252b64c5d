//! Cases for floating-point rows that take all 32 modes of FPCR in turn, on the values at which
//! rounding, flushing and NaNs change the result. The recorded cases meet these only by chance.

use rand::Rng;
use svesim_lanes::vector::to_bytes;
use svesim_lanes::{ElementSize, Format, Fpcr};
use svesim_machine::table::Row;
use svesim_machine::{Executable, Register};

use crate::cases::{Case, fill_za, za_size};
use crate::state::PC;
use crate::values::pick;

pub fn is_float(row: &Row) -> bool {
    let syntax = row.syntax();
    !row.module().starts_with("base")
        && ["f", "bf", "scvtf", "ucvtf"].iter().any(|stem| syntax.starts_with(stem))
}

/// Magnitudes, each to be tried with its neighbours and with either sign. The neighbours of
/// infinity are the largest number and a signalling NaN.
fn edges(format: Format) -> Vec<u64> {
    let (least_normal, infinity) = (1 << format.fraction_bits(), format.infinity());
    let half_ulp = 0.5f64.powi(format.fraction_bits() as i32 + 1);
    let root_of = |value| format.to_f64(value).sqrt();
    let numbers =
        [0.5, 1.0, 1.0, 1.5, 2.0, 3.0, half_ulp, root_of(least_normal), root_of(infinity - 1)];
    let tiny = [0, 0, least_normal / 4, least_normal / 2, least_normal, 2 * least_normal];
    let huge = [infinity - 2 * least_normal, infinity, infinity, format.default_nan()];
    numbers.map(|number| format.nearest(number)).into_iter().chain(tiny).chain(huge).collect()
}

pub fn cases(row: &'static Row) -> impl Iterator<Item = Case> {
    let mut rng = crate::stream(row);
    let has_bfloats = row.syntax().starts_with("bf");
    crate::cases::cases(row.into()).zip(0u32..).map(
        move |(Case { instruction, mut before, .. }, turn)| {
            let fpcr = turn << 22 & (Fpcr::RMODE | Fpcr::FZ | Fpcr::DN) | turn << 15 & Fpcr::FZ16;
            (before.header.fpcr, before.header.fpsr) = (fpcr.into(), 0);
            let mut fill = |bytes: &mut [u8], size: Option<ElementSize>| {
                let format = match size {
                    Some(ElementSize::H) if has_bfloats => Some(Format::BFloat),
                    size => size.and_then(Format::of),
                };
                let Some(format) = format else { return };
                let edges = edges(format);
                for lane in bytes.chunks_mut(format.size().bytes()) {
                    let edge = pick(&mut rng, &edges);
                    let edge = edge.saturating_add_signed(pick(&mut rng, &[-1, 0, 0, 1]));
                    if rng.random_ratio(7, 8) {
                        to_bytes(lane, edge | pick(&mut rng, &[0, format.sign()]));
                    }
                }
            };
            for operand in instruction.registers() {
                let (Register::V(n) | Register::Z(n)) = operand.register else { continue };
                fill(before.z_mut(n), operand.size);
            }
            if let Some(size) = za_size(&instruction) {
                fill_za(&mut before, size, |lanes| fill(lanes, Some(size)));
            }
            let executable = Executable::new(PC, &[instruction.word()], [], []);
            let features = crate::equivalents::features(&instruction);
            Case { instruction, after: before.simulate(&executable, features), before }
        },
    )
}
