//! Programs for an older release of LLVM.
//!
//! LLVM upgrades old spellings as it reads, so the oldest spelling serves every release before 22.
//! The limits here are those seen in 14, 15, 16 and 19; a release between counts as the one before.

/// A major version of LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Release(pub u32);

/// What a program may mention, and a release that is known to have it.
const ADDED: [(u32, &[&str]); 2] = [
    (
        19,
        &[
            ".u.nxv",
            "interleave2",
            "partial.reduce",
            "histogram",
            "cttz.elts",
            "reduce.fmaximum",
            "reduce.fminimum",
            "+sve2p1",
            "+sme2",
            "aarch64.sme.",
            "_za\"",
            "preserve_nonecc",
            "x <vscale",
        ],
    ),
    (
        22,
        &[
            "interleave3",
            "interleave4",
            "interleave5",
            "extract.last.active",
            "za_state_agnostic",
            "in.streaming.mode",
            "+sme2p1",
        ],
    ),
];

const ONCE_EXPERIMENTAL: [&str; 8] = [
    "stepvector.",
    "vector.reverse.",
    "vector.splice.",
    "vector.extract.",
    "vector.insert.",
    "vector.interleave2.",
    "vector.deinterleave2.",
    "vector.partial.reduce.add.",
];

impl Release {
    /// The release that programs are written for.
    const CURRENT: Self = Self(22);

    /// Whether the release has every operation and feature of a program.
    pub fn takes(self, text: &str) -> bool {
        let later = ADDED.iter().filter(|(release, _)| self.0 < *release);
        !later.flat_map(|(_, words)| *words).any(|word| text.contains(word))
    }

    /// The same program in the release's syntax, without the flags that it lacks.
    pub fn respell(self, text: &str) -> String {
        if self >= Self::CURRENT {
            return text.to_owned();
        }
        let mut lines: Vec<String> = Vec::new();
        for line in text.lines() {
            let line = self.without_flags(old_intrinsic(spell_out_splats(line.to_owned())));
            // Two intrinsics may have become one.
            if !(line.starts_with("declare ") && lines.contains(&line)) {
                lines.push(line);
            }
        }
        lines.join("\n") + "\n"
    }

    fn without_flags(self, mut line: String) -> String {
        let mut lacking = if self.0 < 20 { vec![" samesign "] } else { Vec::new() };
        if self.0 < 19 {
            lacking.extend([" nneg ", " disjoint "]);
            if line.contains("= trunc ") || line.contains("= getelementptr ") {
                lacking.extend([" nuw ", " nsw ", " nusw "]);
            }
        }
        lacking.into_iter().for_each(|flag| line = line.replace(flag, " "));
        line
    }
}

/// A `splat` constant has the type of the last vector before it.
fn spell_out_splats(mut line: String) -> String {
    while let Some(start) = line.find("splat (")
        && let Some(length) = line[start..].find(')')
        && let Some(ty) = last_vector_type(&line[..start])
        && let Some((shape, _)) = ty[1..].rsplit_once(" x ")
    {
        let lane = &line[start + "splat (".len()..start + length];
        let spelt = match shape.parse() {
            Ok(lanes) => format!("<{}>", vec![lane; lanes].join(", ")),
            Err(_) => format!(
                "shufflevector ({ty} insertelement ({ty} poison, {lane}, i64 0), {ty} poison, \
                 <{shape} x i32> zeroinitializer)"
            ),
        };
        line.replace_range(start..=start + length, &spelt);
    }
    line
}

/// Of a type outside parentheses that have closed, since those belong to another constant.
fn last_vector_type(text: &str) -> Option<&str> {
    let mut depth = 0;
    text.char_indices().rev().find_map(|(at, c)| {
        depth = (depth + i32::from(c == ')') - i32::from(c == '(')).max(0);
        let is_type = |ty: &&str| ty.contains(" x ");
        (c == '<' && depth == 0).then(|| text[at..].split_inclusive('>').next().filter(is_type))?
    })
}

/// The operands of a call or a declaration, whose `(` is at the start, and what follows them.
fn operands(text: &str) -> Option<(Vec<String>, &str)> {
    let (mut operands, mut depth, mut start) = (Vec::new(), 0, 1);
    for (at, c) in text.char_indices() {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        if depth == 0 || depth == 1 && c == ',' {
            operands.push(text.get(start..at)?.trim().to_owned());
            start = at + 1;
        }
        if depth == 0 {
            return Some((operands, &text[start..]));
        }
    }
    None
}

fn old_intrinsic(line: String) -> String {
    let parts = line.split_once("@llvm.").and_then(|(head, call)| {
        let (name, rest) = call.split_at(call.find('(')?);
        Some((head, name.to_owned(), operands(rest)?))
    });
    let Some((head, mut name, (mut operands, tail))) = parts else { return line };
    let is_call = !head.starts_with("declare ");
    let typed = |ty: &str, value: &str| if is_call { format!("{ty} {value}") } else { ty.into() };
    match (name.split('.').collect::<Vec<_>>().as_slice(), operands.len()) {
        (["masked", access @ ("load" | "gather" | "store" | "scatter"), ..], 3) => {
            let at = usize::from(access.starts_with('s'));
            let mut words: Vec<_> = operands[at].split(' ').collect();
            let stated = words.iter().position(|&word| word == "align");
            let align = stated.and_then(|at| words.drain(at..at + 2).next_back()).unwrap_or("1");
            let both = [words.join(" "), typed("i32", align)];
            operands.splice(at..=at, both);
        }
        (["lifetime", ..], 1) => operands.insert(0, typed("i64", "-1")),
        (["stacksave" | "stackrestore", "p0"], _) => name = name.replace(".p0", ""),
        (["vector", "splice", "left", ..], 3) => name = name.replace(".left", ""),
        (["vector", "splice", "right", ..], 3) => {
            operands[2] = operands[2].replace("i32 ", "i32 -");
            name = name.replace(".right", "");
        }
        _ => {}
    }
    let was_experimental = ONCE_EXPERIMENTAL.iter().any(|start| name.starts_with(start));
    let prefix = if was_experimental { "experimental." } else { "" };
    format!("{head}@llvm.{prefix}{name}({}){tail}", operands.join(", "))
}
