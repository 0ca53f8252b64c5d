//! The text that only ZA's operands have: a tile's number, and the list of tiles that `zero` takes.
//!
//! A set of tiles is a mask with a bit for each of the eight 64-bit tiles that they cover.

/// The mask of tile `number` among those with elements of `1 << log2` bytes.
fn covered(log2: u32, number: i64) -> i64 {
    [0xff, 0x55, 0x11, 0x01][log2 as usize] << number
}

/// The number that `text` starts with, and its length.
pub(super) fn tile_number(text: &str) -> Option<(i64, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    let is_plain = length == 1 || !text.starts_with('0');
    Some((text[..length].parse().ok().filter(|_| is_plain)?, length))
}

/// The fewest tiles of one size. llvm-mc puts a space only between 64-bit ones.
pub(super) fn print_tiles(mask: i64) -> String {
    let of_size = |log2: u32| (0..1 << log2).filter(move |&it| covered(log2, it) & !mask == 0);
    let is_exact = |&log2: &u32| of_size(log2).fold(0, |all, it| all | covered(log2, it)) == mask;
    let log2 = (0..3).find(is_exact).unwrap_or(3);
    let name = |number| match log2 {
        0 => "za".to_owned(),
        _ => format!("za{number}.{}", ['b', 'h', 's', 'd'][log2 as usize]),
    };
    let names = Vec::from_iter(of_size(log2).map(name));
    format!("{{{}}}", names.join(if log2 == 3 { ", " } else { "," }))
}

/// The mask of the list that the lowercase `text` starts with, and its length.
pub(super) fn read_tiles(text: &str) -> Option<(i64, usize)> {
    let inside = text.strip_prefix('{')?.split_once('}')?.0;
    let (mut mask, mut size) = (0, None);
    match inside.trim_ascii() {
        "" => {}
        "za" => mask = covered(0, 0),
        names => {
            for name in names.split(',') {
                let name = name.trim_ascii().strip_prefix("za")?;
                let (number, length) = tile_number(name)?;
                let log2 = [".b", ".h", ".s", ".d"].iter().position(|it| *it == &name[length..])?;
                if *size.get_or_insert(log2) != log2 || number >> log2 != 0 {
                    return None;
                }
                mask |= covered(log2 as u32, number);
            }
        }
    }
    Some((mask, inside.len() + 2))
}
