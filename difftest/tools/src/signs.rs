//! Whether C's parameters are signed. IR does not say, but clang's debugging information does.

use std::collections::HashMap;

/// By the symbol of a function and the name of a parameter. For a pointer, it is of its elements.
pub type Signs = HashMap<(String, String), bool>;

/// How many names and qualifiers are looked through.
const DEEPEST: usize = 64;

/// Such as `!5` for `type` in `!DILocalVariable(name: "n", type: !5)`.
fn field<'a>(node: &'a str, key: &str) -> Option<&'a str> {
    let mut fields = node.split_once('(')?.1.trim_end_matches(')').split(", ");
    fields.find_map(|it| it.strip_prefix(key)?.strip_prefix(": ")).map(|it| it.trim_matches('"'))
}

pub fn read(ir: &str) -> Signs {
    let nodes: HashMap<_, _> =
        ir.lines().filter(|it| it.starts_with('!')).filter_map(|it| it.split_once(" = ")).collect();
    let follow = |node: &str, key| nodes.get(field(node, key)?).copied();
    let sign = |variable: &str| {
        let (function, _) = (follow(variable, "scope")?, field(variable, "arg")?);
        let types = std::iter::successors(follow(variable, "type"), |it| follow(it, "baseType"));
        let encoding = types.take(DEEPEST).find_map(|it| field(it, "encoding"))?;
        let symbol = field(function, "linkageName").or(field(function, "name"))?;
        Some((
            (symbol.to_owned(), field(variable, "name")?.to_owned()),
            encoding.starts_with("DW_ATE_signed"),
        ))
    };
    nodes
        .values()
        .filter(|it| it.starts_with("!DILocalVariable("))
        .filter_map(|it| sign(it))
        .collect()
}
