//! Data of machine code as a global of IR.

use std::fmt::Write;

use svesim_ir::outline::spelling;

use crate::code::{Code, import_room};
use crate::file::File;

/// The definition of a variable that `user` declares and `home` has. `None` if it is a function, or
/// holds an address, which would mean nothing to IR.
pub(super) fn copy(home: &File, user: &File, name: &str) -> Option<String> {
    let (Code::Machine(program, _), declared) = (&home.code, user.module()?.global(name)?) else {
        return None;
    };
    let symbol = program.symbol(name).or_else(|| program.symbol(&format!("_{name}")));
    // A label with no type in code passes for a function.
    let function = program.function(name).map(|it| (it.address, it.size));
    let (address, size) = symbol.map(|it| (it.address, it.size)).or(function)?;
    let holds = |at: u64, it: &svesim_machine::program::Section| {
        (it.address..it.address + it.size).contains(&at)
    };
    let section = program.sections.iter().find(|it| holds(address, it))?;
    // A label within a table ends the size that is not stated.
    let size = size.max(declared.ty.alloc_size().map_or(0, |it| it.min_bytes));
    let start = address - section.address;
    let offsets = start..section.size.min(start.saturating_add(size));
    let given = section.bytes.iter().take(offsets.end as usize).skip(start as usize);
    let (given, size) = (Vec::from_iter(given.copied()), offsets.end - start);
    let is_address = |word: u64| {
        program.sections.iter().any(|it| holds(word, it))
            || program
                .undefined
                .iter()
                .any(|it| word.wrapping_sub(it.address) < import_room(it.address).unwrap_or(1))
    };
    if has_addresses(home, address, &given, is_address) {
        return None;
    }
    let align = declared.align.or(declared.ty.abi_align()).unwrap_or(1);
    // A program may not change what it declares `const`, wherever that lies.
    let kind = if section.writable && !declared.constant { "global" } else { "constant" };
    let mut text = format!("@{} = {kind} [{size} x i8] ", spelling(name));
    if given.iter().all(|&byte| byte == 0) {
        text += "zeroinitializer";
    } else {
        text += "c\"";
        let bytes = given.into_iter().chain(std::iter::repeat(0)).take(size as usize);
        bytes.for_each(|byte| _ = write!(text, "\\{byte:02X}"));
        text += "\"";
    }
    Some(format!("{text}, align {align}"))
}

/// A number may look like an address by chance, but only an address changes when its file moves.
fn has_addresses(home: &File, start: u64, bytes: &[u8], is_address: impl Fn(u64) -> bool) -> bool {
    const SHIFT: u64 = 1 << 24;
    let mut words = bytes.windows(8).map(svesim_lanes::vector::from_bytes);
    if !words.any(is_address) {
        return false;
    }
    let mut imports = crate::code::import_addresses().skip(1);
    let moved =
        home.laid_out_at(svesim_memory::STATIC_BASE + SHIFT, &|_, _| 0, &mut |_| imports.next());
    let is_kept = moved.ok().and_then(|moved| {
        let section = moved.sections.iter().rfind(|it| it.address <= start + SHIFT)?;
        Some(section.bytes.get((start + SHIFT - section.address) as usize..)?.starts_with(bytes))
    });
    is_kept != Some(true)
}
