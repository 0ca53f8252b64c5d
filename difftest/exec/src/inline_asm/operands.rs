//! What each operand is, by the constraints of LLVM's AArch64 backend, and which register it gets.

use svesim_interp::assembly::Statement;
use svesim_interp::{Form, LaneType, Shape};
use svesim_ir::Type;
use svesim_lanes::vector::low_mask;

use super::constraints::{Constraint, Role};
use super::registers::{Bank, Layout, Register, Registers};
use crate::bare::Bare;

/// X0 to X30, less X18 and X29, which a platform or a frame may reserve.
const GENERAL: u32 = 0x7fff_ffff & !(1 << 18 | 1 << 29);

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Register,
    /// Its register holds an address: the argument, or with `is_spilled` that of a copy of it.
    Memory {
        is_spilled: bool,
    },
    Immediate(i64),
    Symbol(String),
    ZeroRegister,
    /// An output that is 1 if the condition with this encoding holds.
    Flag(u8),
    /// From 1.
    Label(usize),
}

/// The registers that a compiler may give an operand.
#[derive(Clone, Copy, Debug)]
pub(super) struct Class {
    pub bank: Bank,
    pub members: u32,
}

impl Class {
    pub fn registers(self) -> Registers {
        let numbers = (0..32).filter(|n| self.members >> n & 1 == 1);
        numbers.map(|n| Register::In(self.bank, n)).collect()
    }

    fn is_fixed(self) -> bool {
        self.members.is_power_of_two()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Operand {
    pub kind: Kind,
    pub role: Role,
    pub is_early_clobber: bool,
    /// Its index among the call's arguments.
    pub argument: Option<usize>,
    /// The output whose register it has.
    pub tie: Option<usize>,
    /// Of what its register holds.
    pub layout: Layout,
    pub class: Option<Class>,
    /// Within its class, once it is allocated.
    pub number: u8,
}

impl Operand {
    pub fn home(&self) -> Option<(Bank, u8)> {
        self.class.map(|it| (it.bank, self.number))
    }

    pub fn register(&self) -> Option<Register> {
        self.class.map(|it| Register::In(it.bank, self.number))
    }

    /// Whether the statement leaves a value in its register. That of memory is only read.
    pub fn is_written(&self) -> bool {
        self.role == Role::Output && matches!(self.kind, Kind::Register)
    }

    pub fn is_read(&self) -> bool {
        self.class.is_some() && !self.is_written()
    }
}

/// What to take where a constraint allows either. LLVM takes memory, and GCC a register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Preference {
    Memory,
    Register,
}

/// The operands in the order of their numbers, by the first alternative that suits them all.
pub(super) fn choose(
    statement: &Statement,
    constraints: &[Constraint],
    preference: Preference,
) -> Result<Vec<Operand>, String> {
    let alternatives = constraints.iter().map(|it| it.alternatives.len()).max().unwrap_or(1);
    let attempt = |alternative| Chooser { statement, constraints, alternative, preference }.all();
    (1..alternatives).fold(attempt(0), |found, next| found.or_else(|_| attempt(next)))
}

struct Chooser<'a> {
    statement: &'a Statement<'a>,
    constraints: &'a [Constraint<'a>],
    alternative: usize,
    preference: Preference,
}

impl Chooser<'_> {
    fn all(&self) -> Result<Vec<Operand>, String> {
        let Statement { environment, site, call, labels, .. } = *self.statement;
        let function = &environment.module.functions[site.function];
        let results: Vec<&Type> = match &function[site.inst].ty {
            Type::Void => Vec::new(),
            ty if ty.is_aggregate() => (0..).map_while(|at| ty.member(at)).collect(),
            ty => vec![ty],
        };
        let (mut results, mut args) = (results.into_iter(), call.args.iter().enumerate());
        let (mut labels, mut operands) = (1..=labels, Vec::<Operand>::new());
        let unlike = || "constraints that do not match its operands".to_owned();
        for constraint in self.constraints.iter().filter(|it| it.role != Role::Clobber) {
            let (argument, ty) = match constraint.role {
                Role::Label => (None, &Type::PTR),
                _ if constraint.takes_argument() => {
                    let (at, arg) = args.next().ok_or_else(unlike)?;
                    (Some(at), function.type_of(&arg.value))
                }
                _ => (None, results.next().ok_or_else(unlike)?),
            };
            let mut operand = Operand {
                kind: Kind::Register,
                role: constraint.role,
                is_early_clobber: constraint.is_early_clobber,
                argument,
                tie: None,
                layout: self.layout(ty)?,
                class: None,
                number: 0,
            };
            if constraint.role == Role::Label {
                operand.kind = Kind::Label(labels.next().ok_or_else(unlike)?);
            } else {
                self.settle(&mut operand, constraint, &operands).ok_or_else(|| {
                    let kind = if self.constant(argument).is_some() { "constant" } else { "value" };
                    format!("a {kind} of type {ty} for the constraint `{}`", constraint.text)
                })?;
            }
            operands.push(operand);
        }
        let is_whole = results.next().is_none() && args.next().is_none();
        is_whole.then_some(operands).ok_or_else(unlike)
    }

    fn layout(&self, ty: &Type) -> Result<Layout, String> {
        match Shape::of(ty, self.statement.environment.vl)?[..] {
            [shape] => Ok(Layout { shape, is_scalable: ty.is_scalable() || ty.is_svcount() }),
            _ => Err(format!("an operand of type {ty}")),
        }
    }

    fn constant(&self, argument: Option<usize>) -> Option<u64> {
        self.statement.args[argument?].constant
    }

    /// Gives `operand` its kind and its class.
    fn settle(&self, operand: &mut Operand, given: &Constraint, earlier: &[Operand]) -> Option<()> {
        let codes = given.codes(self.alternative);
        if let Some(tie) = codes.iter().find_map(|it| it.parse::<usize>().ok()) {
            let output = earlier.get(tie).filter(|it| it.is_written())?;
            (operand.tie, operand.class) = (Some(tie), output.class);
            return (given.role == Role::Input && fits(output.class?.bank, operand.layout))
                .then_some(());
        }
        if let Some(kind) =
            codes.iter().find_map(|code| self.without_register(code, operand, given))
        {
            operand.kind = kind;
            return Some(());
        }
        let number = earlier.len().to_string();
        let is_tied = self.constraints.iter().any(|it| it.codes(self.alternative) == [&*number]);
        let is_address = codes.contains(&"p");
        let may_be_memory = operand.argument.is_some()
            && !is_tied
            && (is_address || codes.iter().any(|it| ["m", "o", "V", "Q"].contains(it)));
        let held = match (given.is_indirect, given.role) {
            (false, _) => Some(operand.layout),
            // The register is stored there afterwards.
            (true, Role::Output) => {
                let attributes = &self.statement.call.args[operand.argument?].attributes;
                attributes.type_of("elementtype").and_then(|it| self.layout(it).ok())
            }
            (true, _) => None,
        };
        let in_register =
            held.and_then(|held| Some((held, codes.iter().find_map(|it| class(it, held))?)));
        match in_register.filter(|_| !may_be_memory || self.preference == Preference::Register) {
            Some((layout, class)) => (operand.layout, operand.class) = (layout, Some(class)),
            None if may_be_memory || given.is_indirect && codes.contains(&"X") => {
                operand.kind = Kind::Memory { is_spilled: !given.is_indirect && !is_address };
                operand.layout = self.layout(&Type::PTR).ok()?;
                operand.class = Some(Class { bank: Bank::X, members: GENERAL });
            }
            None => return None,
        }
        Some(())
    }

    fn without_register(&self, code: &str, operand: &Operand, given: &Constraint) -> Option<Kind> {
        let shape = operand.layout.shape;
        if let Some(name) = code.strip_prefix("{@cc").and_then(|it| it.strip_suffix('}')) {
            let is_integer = shape.form == Form::Scalar && matches!(shape.lane, LaneType::Int(_));
            let fits = given.role == Role::Output && operand.argument.is_none() && is_integer;
            return condition(name).filter(|_| fits).map(Kind::Flag);
        }
        let value = self.constant(operand.argument).filter(|_| !given.is_indirect)?;
        if let Some(symbol) = self.symbol(operand.argument?, value) {
            return ["i", "s", "S", "X"].contains(&code).then_some(Kind::Symbol(symbol));
        }
        if matches!(shape.lane, LaneType::Float(_)) {
            return None;
        }
        let bits = shape.lane.bits();
        let is_negative = bits > 1 && value >> (bits - 1) == 1;
        let signed = (if is_negative { value | !low_mask(bits) } else { value }) as i64;
        let is_addend = |it: u64| it < 1 << 12 || it & 0xfff == 0 && it < 1 << 24;
        let takes =
            |start: &str| svesim_machine::encode(&format!("{start}, #{value:#x}"), &Bare).is_ok();
        let is_word = value >> 32 == 0;
        Some(Kind::Immediate(match code {
            "z" if value == 0 => return Some(Kind::ZeroRegister),
            "i" | "n" | "X" => signed,
            "J" if is_addend(signed.wrapping_neg() as u64) => signed,
            "I" if is_addend(value) => value as i64,
            "K" if is_word && takes("orr w0, w0") => value as i64,
            "L" if takes("orr x0, x0") => value as i64,
            "M" if is_word && takes("mov w0") => value as i64,
            "N" if takes("mov x0") => value as i64,
            // LLVM prefers a register, where the constraint has one.
            "Z" if value == 0 && !given.codes(self.alternative).contains(&"r") => 0,
            _ => return None,
        }))
    }

    /// An argument with this value as a symbol and an offset, if it names one.
    fn symbol(&self, argument: usize, value: u64) -> Option<String> {
        let mut named = None;
        self.statement.call.args[argument].value.as_constant()?.symbols(&mut |it| named = Some(it));
        let (name, address) = self.statement.environment.addresses.get_key_value(named?)?;
        let is_plain = name.chars().all(|it| it.is_ascii_alphanumeric() || "_.$".contains(it));
        let name = if is_plain { name.clone() } else { format!("\"{name}\"") };
        Some(match value.wrapping_sub(*address) as i64 {
            0 => name,
            offset => format!("{name}{offset:+}"),
        })
    }
}

/// Its encoding.
fn condition(name: &str) -> Option<u8> {
    const NAMES: [&str; 14] =
        ["eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];
    let name = match name {
        "cs" => "hs",
        "cc" => "lo",
        _ => name,
    };
    NAMES.iter().position(|&it| it == name).map(|at| at as u8)
}

fn fits(bank: Bank, layout: Layout) -> bool {
    let Layout { shape, is_scalable } = layout;
    let is_mask = shape.lane == LaneType::BOOL && shape.form != Form::Scalar;
    let has_whole_lanes = shape.lane.bits() as usize == 8 * shape.lane.bytes();
    match bank {
        Bank::X => {
            !is_scalable && layout.bits() <= 64 && (has_whole_lanes || shape.form == Form::Scalar)
        }
        Bank::Z => has_whole_lanes && (is_scalable || layout.bits() <= 128),
        Bank::P => is_scalable && is_mask,
    }
}

fn class(code: &str, layout: Layout) -> Option<Class> {
    let is_integer =
        layout.shape.form == Form::Scalar && !matches!(layout.shape.lane, LaneType::Float(_));
    let (bank, members) = match code {
        "r" => (Bank::X, GENERAL),
        "X" if is_integer => (Bank::X, GENERAL),
        "Uci" => (Bank::X, 0x0f00),
        "Ucj" => (Bank::X, 0xf000),
        "w" | "X" => (Bank::Z, u32::MAX),
        "x" => (Bank::Z, 0xffff),
        "y" => (Bank::Z, 0xff),
        "Upa" => (Bank::P, 0xffff),
        "Upl" => (Bank::P, 0xff),
        "Uph" => (Bank::P, 0xff00),
        _ => match Register::named(code.strip_prefix('{')?.strip_suffix('}')?)? {
            Register::In(bank, n) if (bank, n) != (Bank::X, svesim_machine::SP) => (bank, 1 << n),
            _ => return None,
        },
    };
    fits(bank, layout).then_some(Class { bank, members })
}

/// Gives each operand a register of its own where there are enough, and none that is `clobbered`.
/// It takes one that `unwanted` gives for the operand with that number only if it must.
pub(super) fn allocate(
    operands: &mut [Operand],
    clobbered: Registers,
    unwanted: impl Fn(usize) -> Registers,
) -> Result<(), String> {
    let mut order = Vec::from_iter((0..operands.len()).filter(|&at| operands[at].tie.is_none()));
    order.sort_by_key(|&at| operands[at].class.map(|it| it.members.count_ones()));
    // The registers that hold something when the statement starts, and when it ends.
    let (mut before, mut after) = (Registers::NONE, Registers::NONE);
    for at in order {
        let (operand, is_tied) = (&operands[at], operands.iter().any(|it| it.tie == Some(at)));
        let Some(class) = operand.class else { continue };
        let is_first = !operand.is_written() || operand.is_early_clobber || is_tied;
        let own = [(is_first, before), (operand.is_written(), after)];
        let needed: Registers = own.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        // LLVM starts at X8 too, and the low vectors suit the most instructions.
        let first = if class.bank == Bank::X { 8 } else { 0 };
        let members = (first..32).chain(0..first).filter(|n| class.members >> n & 1 == 1);
        let free = |taken: Registers| {
            members.clone().find(|&n| class.is_fixed() || !taken.meets(Register::In(class.bank, n)))
        };
        let apart = clobbered | before | after;
        let number = free(apart | unwanted(at)).or(free(apart)).or(free(clobbered | needed));
        let number = number.ok_or("more operands than registers")?;
        if is_first {
            before |= Register::In(class.bank, number);
        }
        if operand.is_written() {
            after |= Register::In(class.bank, number);
        }
        let sharers =
            operands.iter_mut().enumerate().filter(|it| it.0 == at || it.1.tie == Some(at));
        sharers.for_each(|(_, it)| it.number = number);
    }
    Ok(())
}
