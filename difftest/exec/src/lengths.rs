//! The two vector lengths of a run, and how much of SME a function uses.

use svesim_features::{Feature, Mode};
use svesim_interp::interface::{self, Interface, Storage};
use svesim_ir::{Function, Module, Op};
use svesim_lanes::VectorLength;
use svesim_machine::{Branch, Executable, Instruction, Operand, Operation, SystemRegister};

/// The processor's lengths, and the mode in which a streaming-compatible function is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lengths {
    pub normal: VectorLength,
    pub streaming: VectorLength,
    pub mode: Mode,
}

impl Lengths {
    /// The streaming length is the same, if it can be: it is always a power of two.
    pub fn alike(normal: VectorLength) -> Self {
        let streaming = VectorLength::from_vscale(1 << normal.vscale().ilog2()).unwrap_or(normal);
        Self { normal, streaming, mode: Mode::Normal }
    }

    pub fn of(self, mode: Mode) -> VectorLength {
        if mode == Mode::Streaming { self.streaming } else { self.normal }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct SmeUse {
    /// Whether the streaming length can matter.
    pub is_used: bool,
    pub changes_mode: bool,
    /// Whether it uses the streaming length in a way that is legal in either mode.
    pub reads_svl: bool,
    /// Whether some function of IR has one of SME's attributes.
    pub is_stated: bool,
    /// Whether those attributes need a processor with SME.
    pub is_required: bool,
    /// Whether it can tell if a caller has ZA on.
    pub sees_za: bool,
    /// Whether it uses TPIDR2_EL0 or commits a lazy save, and not by an attribute.
    pub manages_za: bool,
    /// Whether machine code sets or clears PSTATE.ZA.
    pub switches_za: bool,
}

impl SmeUse {
    /// `functions` start with the entry.
    pub(crate) fn of_ir(module: &Module, functions: &[(usize, &Function)]) -> Self {
        let (mut uses, mut modes) = (Self::default(), Vec::new());
        for (_, function) in functions {
            let own = Interface::of_function(function);
            let calls = function.instructions().filter_map(|(_, inst)| match &inst.op {
                Op::Call(call) | Op::Other { call: Some(call), .. } => Some(call),
                _ => None,
            });
            let calls = calls.filter(|it| it.intrinsic().is_none());
            let callees = calls.map(|it| Interface::of_callee(module, it));
            for it in callees.chain([Interface::of(&function.attributes)]) {
                uses.is_stated |= it != Interface::PLAIN;
                uses.is_required |= it.body_mode(Mode::Normal) == Mode::Streaming
                    || it.sharing != Interface::PLAIN.sharing;
                modes.extend(
                    it.mode.into_iter().chain(it.has_streaming_body.then_some(Mode::Streaming)),
                );
            }
            uses.manages_za |= own.manages_za;
            uses.reads_svl |= own.sharing != Interface::PLAIN.sharing
                || own.is_agnostic
                || interface::intrinsics(function).any(|it| it.0.starts_with("aarch64.sme.cnts"))
                || own.manages_za
                    && interface::intrinsics(function)
                        .any(|it| Storage::of_intrinsic(it.0).is_some());
        }
        let entry = Interface::of(&functions[0].1.attributes).mode;
        uses.changes_mode = modes.iter().any(|&it| Some(it) != entry);
        Self { is_used: uses.is_stated || uses.reads_svl, sees_za: uses.manages_za, ..uses }
    }

    /// Adds an instruction of this code.
    pub(crate) fn note(&mut self, instruction: &Instruction, executable: &Executable) {
        let (requires, switches) =
            (instruction.requires(), instruction.operation() == Operation::SwitchMode);
        let is_only =
            |part: &str| matches!(instruction.operands()[..], [Operand::Keyword(it)] if it == part);
        let writes_svcr = instruction.writes(SystemRegister::SVCR);
        let routine = match instruction.branch() {
            Branch::Call(Some(to)) | Branch::Always(to) => executable.sme_routine(to),
            _ => None,
        };
        self.changes_mode |= switches && !is_only("za") || writes_svcr;
        self.switches_za |= switches && !is_only("sm") || writes_svcr;
        self.manages_za |= instruction.reads(SystemRegister::TPIDR2_EL0)
            || instruction.writes(SystemRegister::TPIDR2_EL0)
            || routine.is_some_and(|it| it == "__arm_za_disable" || it == "__arm_tpidr2_save");
        self.reads_svl |= requires.normal.is_some_and(|it| requires.za || it.has(Feature::Sme));
        self.sees_za |= self.switches_za
            || self.manages_za
            || routine.is_some()
            || instruction.reads(SystemRegister::SVCR);
        self.is_used |= self.changes_mode || self.sees_za || self.reads_svl;
    }

    /// Whether a run that starts in this mode can see both lengths.
    pub fn has_two_lengths(self, entry: Mode) -> bool {
        self.changes_mode || self.reads_svl && entry == Mode::Normal
    }
}

/// What follows the name of a callee that is entered in this mode, and should not be.
pub(crate) fn wrong_mode(mode: Mode) -> &'static str {
    match mode {
        Mode::Streaming => ", which is not streaming, in streaming mode",
        Mode::Normal => ", which is streaming, outside streaming mode",
    }
}
