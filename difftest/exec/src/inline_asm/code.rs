//! A statement as machine code: assembled by itself, after what it may rely on.

use svesim_interp::assembly::{Line, Statement};
use svesim_ir::{Callee, InlineAsm, Module, Op};
use svesim_machine::{AsmErrorKind, Executable, Instruction, Program};
use svesim_memory::STATIC_BASE;

use super::operands::Operand;
use super::template;

const ENTRY: &str = "svesim.entry";
const EXITS: &str = "svesim.exits";

/// The addresses that each statement of a module has to itself.
const ROOM: u64 = 1 << 20;
/// Each is within reach of `adrp` from one of the places where globals are linked.
const BASES: [u64; 3] = [7 << 30, 15 << 30, STATIC_BASE / 16];

pub(super) struct Code {
    pub program: Program,
    pub executable: Executable,
    pub entry: u64,
    /// A trap for the end of the template, and then one for each label.
    pub exits: std::ops::Range<u64>,
    text: String,
    /// How many lines came before the template.
    preamble: u32,
}

/// What comes before a template, and where it is placed.
pub(super) struct Context {
    /// To try in turn.
    preambles: Vec<String>,
    offset: u64,
}

impl Context {
    pub fn of(statement: &Statement) -> Self {
        let module = statement.environment.module;
        let earlier = statements(module).take_while(|it| !std::ptr::eq(*it, statement.asm));
        let earlier = Vec::from_iter(earlier);
        let defines = |it: &&&InlineAsm| {
            [".macro", ".set", ".equ", ".req"].iter().any(|word| it.template.contains(word))
        };
        let mut definitions = Vec::new();
        for text in
            earlier.iter().filter(defines).flat_map(|it| template::expand(&it.template, &[]))
        {
            if !definitions.contains(&text) {
                definitions.push(text);
            }
        }
        let own = module.asm.join("\n");
        let mut preambles =
            vec![format!("{own}\n{}", definitions.join("\n")), format!("{own}\n"), "\n".into()];
        preambles.dedup();
        Self { preambles, offset: earlier.len() as u64 * ROOM }
    }
}

fn statements(module: &Module) -> impl Iterator<Item = &InlineAsm> {
    let all = module.functions.iter().flat_map(|it| it.instructions());
    all.filter_map(|(_, inst)| match &inst.op {
        Op::Call(call) | Op::Other { call: Some(call), .. } => match &call.callee {
            Callee::Asm(asm) => Some(asm),
            _ => None,
        },
        _ => None,
    })
}

impl Code {
    pub fn new(
        statement: &Statement,
        context: &Context,
        operands: &[Operand],
    ) -> Result<Self, String> {
        let mut text = template::expand(&statement.asm.template, operands)?;
        let triple = statement.environment.module.triple.as_deref().unwrap_or_default();
        if triple.contains("apple") {
            // There `;` starts a comment, and `%%` parts statements.
            text = text.replace(';', "//").replace("%%", ";");
        }
        let mut first_error = None;
        for preamble in &context.preambles {
            for base in BASES {
                match Self::at(statement, (preamble, &text), base + context.offset) {
                    Ok(code) => return Ok(code),
                    Err(error) => _ = first_error.get_or_insert(error),
                }
            }
        }
        Err(first_error.expect("one was tried"))
    }

    fn at(
        statement: &Statement,
        (preamble, text): (&str, &str),
        base: u64,
    ) -> Result<Self, String> {
        let function = |name| format!(".globl {name}\n.type {name}, @function\n{name}:\n");
        let start = format!("{preamble}\n.text\n.p2align 2\n{}", function(ENTRY));
        let exits = (0..=statement.labels).map(|at| format!("{}: brk #0\n", template::label(at)));
        let whole = format!("{start}{text}\n{}{}", function(EXITS), String::from_iter(exits));
        let preamble = start.matches('\n').count() as u32;
        let addresses = statement.environment.addresses;
        let program = Program::assemble(whole, base, &mut |name| addresses.get(name).copied());
        let program = program.map_err(|error| {
            let place = match error.line.saturating_sub(preamble) {
                0 => "the assembly before it".to_owned(),
                line => format!("its line {line}"),
            };
            match error.kind {
                AsmErrorKind::Unsupported(what) => format!("the {what} in {place}"),
                kind => format!("an error in {place}: {kind}"),
            }
        })?;
        let address = |name| program.function(name).map(|it| it.address);
        let (Some(entry), Some(exits)) = (address(ENTRY), address(EXITS)) else {
            return Err("text that does not end in its own section".into());
        };
        let (executable, text) = (program.executable(), text.to_owned());
        let exits = exits..exits + 4 * (statement.labels as u64 + 1);
        Ok(Self { program, executable, entry, exits, text, preamble })
    }

    /// Those between the start of the template and its end.
    pub fn own_instructions(&self) -> impl Iterator<Item = Option<Instruction>> {
        (self.entry..self.exits.start).step_by(4).map(|pc| self.executable.instruction(pc))
    }

    /// `None` outside the template.
    pub fn line(&self, pc: u64) -> Option<Line> {
        let number = self.program.line(pc)?.checked_sub(self.preamble)?;
        let written = self.text.lines().nth(number.checked_sub(1)? as usize)?;
        let written = Vec::from_iter(written.split_whitespace()).join(" ");
        // A line may be a whole template, a macro or a number.
        let is_plain = !written.contains(';') && !written.starts_with('.');
        let decoded = self.executable.instruction(pc).filter(|_| !is_plain);
        Some(Line { number, text: decoded.map_or(written, |it| it.to_string().replace('\t', " ")) })
    }

    /// Such as ``line 3, `mov x9, #1` ``.
    pub fn mention(&self, pc: u64) -> String {
        self.line(pc).map_or("the module's assembly".into(), |it| {
            format!("line {}, `{}`", it.number, it.text)
        })
    }
}
