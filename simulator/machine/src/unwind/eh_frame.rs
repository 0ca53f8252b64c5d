//! Reads the descriptions of frames from `.eh_frame`.

use super::bytes::{Bytes, OMITTED};
use crate::program::{Frame, Section};

/// The entries up to the first that we cannot follow.
pub(crate) fn frames(sections: &[Section]) -> Vec<Frame> {
    let mut frames = Vec::new();
    for section in sections.iter().filter(|it| it.name == ".eh_frame") {
        let mut all = Bytes { rest: &section.bytes, address: section.address };
        while let Some(mut entry) = entry(&mut all) {
            let place = entry.address;
            if let back @ 1.. = entry.fixed(4) {
                let common = Bytes::at(sections, place.wrapping_sub(back));
                frames.extend(common.and_then(|common| frame(common, entry)));
            }
        }
    }
    frames
}

fn entry<'a>(all: &mut Bytes<'a>) -> Option<Bytes<'a>> {
    Some(all.fixed(4)).filter(|&len| len != 0).and_then(|len| all.take(len))
}

/// Joins an FDE, past its pointer to a CIE, with that CIE.
fn frame(mut common: Bytes, mut own: Bytes) -> Option<Frame> {
    /// Bounds the copies of a CIE's instructions, which are a few bytes in any real file.
    const LONGEST_COMMON: usize = 256;
    let mut common = entry(&mut common).filter(|it| it.rest.len() <= LONGEST_COMMON)?;
    common.take(5)?;
    let letters: Vec<u8> =
        std::iter::from_fn(|| Some(common.byte()).filter(|&it| it != 0)).collect();
    let factors = (common.unsigned()?, common.signed()?);
    common.byte();
    let (mut data, mut code_encoding, mut lsda_encoding) = (common.block()?, 0, OMITTED);
    for letter in letters.strip_prefix(b"z")? {
        match letter {
            b'R' => code_encoding = data.byte(),
            b'L' => lsda_encoding = data.byte(),
            b'P' => {
                let encoding = data.byte();
                data.pointer(encoding)?;
            }
            _ => {}
        }
    }
    let (start, len) = (own.pointer(code_encoding)?, own.pointer(code_encoding & 0xf)?);
    let mut data = own.block()?;
    let lsda = if lsda_encoding == OMITTED { 0 } else { data.pointer(lsda_encoding)? };
    Some(Frame {
        addresses: start..start.checked_add(len)?,
        lsda: (lsda != 0).then_some(lsda),
        factors,
        instructions: [common.rest, own.rest].concat(),
    })
}
