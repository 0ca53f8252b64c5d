//! Representative layouts. A live test checks the same signatures against llc.

use svesim_abi::{Argument, Call};
use svesim_ir::Function;

/// Pairs of lines: `result <- parameter; parameter`, then the layout as [`show`] prints it.
pub fn rows() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut lines =
        include_str!("table.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    std::iter::from_fn(move || Some((lines.next()?, lines.next().unwrap().trim())))
}

pub fn parse(header: &str) -> Function {
    let module = svesim_ir::parse(&format!("declare {header}"));
    module.unwrap_or_else(|error| panic!("{header}: {error}")).functions.remove(0)
}

pub fn show(call: &Call) -> String {
    let arguments: Vec<_> = call.arguments.iter().map(Argument::to_string).collect();
    let blocks: String = call.blocks.iter().map(|block| format!(" | {block}")).collect();
    let (result, arguments) = (Argument::Pieces(call.result.clone()), arguments.join("; "));
    format!("{result} <- {arguments} | stack {}{blocks} | {:?}", call.stack_size, call.callee_saved)
}

#[test]
fn layouts_match_the_table() {
    for (signature, expected) in rows() {
        let (result, parameters) = signature.split_once(" <- ").unwrap();
        let function = parse(&format!("{result} @f({})", parameters.replace(';', ",")));
        assert_eq!(show(&Call::of(&function).unwrap()).trim(), expected, "{signature}");
    }
}

#[test]
fn what_we_lack_is_named() {
    for (header, name) in [
        ("preserve_nonecc void @f()", "calling convention `preserve_nonecc`"),
        ("void @f(i32, ...)", "variadic functions"),
        ("void @f(ptr swiftself)", "parameter attribute `swiftself`"),
        ("void @f({i8, x86_fp80})", "passing `x86_fp80`"),
        ("ptr addrspace(270) @f()", "passing `ptr addrspace(270)`"),
        ("void @f(<vscale x 2 x i128>)", "passing `<vscale x 2 x i128>`"),
        ("void @f([99999999999 x {}])", "passing `[99999999999 x {}]`"),
        ("void @f(<4000000000 x i8>)", "passing `<4000000000 x i8>`"),
        ("void @f([5 x <vscale x 4 x i1>])", "passing `<vscale x 4 x i1>` in memory"),
        ("[9 x <vscale x 4 x i32>] @f()", "passing `[9 x <vscale x 4 x i32>]` in memory"),
    ] {
        assert_eq!(Call::of(&parse(header)).unwrap_err().to_string(), name);
    }
}
