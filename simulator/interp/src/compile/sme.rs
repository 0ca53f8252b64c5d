//! Calls between SME's interfaces, and the intrinsics that manage ZA by hand.

use svesim_features::{Feature, Mode, Requires};
use svesim_ir::{Call, Callee, CallingConv};
use svesim_memory::Stop;

use super::{Compiled, Compiler, Refusal, unsupported};
use crate::frame::Slot;
use crate::interface::{Interface, Sharing, Storage, ZaInterface, manages_za};
use crate::run::undefined;
use crate::za::Contents;
use crate::{LaneType, Shape};

/// They show or change the state of a lazy save.
const SUPPORT_ROUTINES: [&str; 4] =
    ["__arm_sme_", "__arm_tpidr2_", "__arm_za_disable", "__arm_get_current_vg"];

fn refused<T>(what: impl Into<String>) -> Compiled<T> {
    Err(Refusal::Stop(Stop::Undefined(what.into())))
}

impl Compiler<'_> {
    /// The mode of the body of a function that this one calls.
    pub(super) fn mode_within(&self, callee: Interface) -> Mode {
        self.environment.within(callee).mode
    }

    /// What LLVM's AArch64SME document asks of a call.
    pub(super) fn hold_to_interface(&self, call: &Call, callee: Interface) -> Compiled<()> {
        let (own, environment) = (self.interface, self.environment);
        let name = call.name().map_or("a function".into(), |name| format!("@{name}"));
        if call.name().is_some_and(|name| SUPPORT_ROUTINES.iter().any(|it| name.starts_with(it))) {
            return Err(unsupported(format!("a call to {name} from IR")));
        }
        for storage in Storage::ALL {
            let [ours, theirs] = [own, callee].map(|it| it.sharing[storage as usize]);
            if own.manages_za
                || callee.manages_za
                || ours == Sharing::Implied && !theirs.is_shared()
            {
                return Err(unsupported("calls in code that uses ZA with no attribute for it"));
            } else if theirs.is_shared() && ours == Sharing::None {
                let storage = storage.name();
                return refused(format!("calls {name}, which shares {storage}, and has none"));
            }
        }
        let stated = Interface::of(&call.attributes);
        if stated != Interface::PLAIN && stated.outside() != callee.outside() {
            // LLVM 22 ignores them, and earlier releases added them to the callee's.
            let what = format!("calls {name} with SME attributes that are not its own");
            return Err(Refusal::Stop(Stop::Undecided(what)));
        }
        let inside = environment.within(callee);
        let defined = call.name().and_then(|it| environment.module.function(it));
        let range =
            defined.filter(|it| !it.blocks.is_empty()).and_then(|it| it.attributes.vscale_range());
        if let Some((least, most)) = range.filter(|_| inside.mode != environment.mode)
            && !(least..=most.unwrap_or(u32::MAX)).contains(&inside.vl.vscale())
        {
            return refused(format!("calls {name} at a length that its vscale_range rules out"));
        }
        // It is enough that the mode may change, as from a compatible function.
        let (ours, theirs) = (own.fixed_body_mode(), [callee.mode, callee.fixed_body_mode()]);
        let may_switch =
            theirs.iter().any(|&it| it.is_some() && it != ours) && !environment.is_mode_forced;
        let types = call.args.iter().map(|it| self.function.type_of(&it.value));
        if (may_switch || inside.vl != environment.vl)
            && environment.nsvl != environment.svl
            && (call.calling_conv == CallingConv::SveVectorPcs
                || types.chain([&self.inst().ty]).any(|it| it.is_scalable()))
        {
            return refused(format!(
                "passes a scalable value to or from {name}, at another length"
            ));
        }
        Ok(())
    }

    /// `None` for any other call. In a function that manages ZA, the others must find it on.
    pub(super) fn manage_za(&mut self, call: &Call) -> Compiled<Option<Vec<Slot>>> {
        let (true, Callee::Direct(full_name)) = (self.interface.manages_za, &call.callee) else {
            return Ok(None);
        };
        let (name, full_name) = (call.intrinsic().unwrap_or_default(), full_name.clone());
        if let Some(storage) = Storage::of_intrinsic(name) {
            self.emit_fallible(move |state| match state.za[storage].bytes.is_empty() {
                true => {
                    Err(Stop::Illegal(format!("@{full_name} is illegal while ZA is off")).into())
                }
                false => Ok(()),
            });
            return Ok(None);
        } else if !manages_za(name) {
            return Ok(None);
        }
        let (features, mode, svl) =
            (self.environment.features, self.environment.mode, self.environment.svl);
        if let Some(why) = Requires::BASE.and(Feature::Sme).refusal(features, mode) {
            return Err(Refusal::Stop(Stop::Illegal(format!("@{full_name} {why}"))));
        }
        let (args, results) = (self.arguments(call)?.concat(), self.slots(&self.inst().ty)?);
        let is_word = |it: Slot| it.shape() == Shape::scalar(LaneType::I64);
        match (&name["aarch64.sme.".len()..], &args[..], &results[..]) {
            ("za.enable", [], []) => self.emit(move |state| {
                for storage in Storage::ALL {
                    if state.za[storage].bytes.is_empty() {
                        state.za[storage] = Contents::zero(storage.bytes(svl));
                    }
                }
            }),
            ("za.disable", [], []) => self.emit(|state| state.za.parts = Default::default()),
            ("get.tpidr2", [], &[d]) if is_word(d) => {
                self.emit(move |state| state.frame.set_word(d, state.za.tpidr2))
            }
            ("set.tpidr2", &[value], []) if is_word(value) => self.emit_fallible(move |state| {
                state.za.tpidr2 = state.concrete(value, "sets TPIDR2_EL0 to")?;
                Ok(())
            }),
            _ => return Err(Refusal::Malformed(format!("bad call to @{full_name}: wrong type"))),
        }
        Ok(Some(results))
    }

    /// Before a return: a function that manages ZA must leave it as its interface says.
    pub(super) fn keep_za_interface(&mut self) {
        let interface = self.interface;
        if interface.manages_za {
            let is_shared = interface.za() == ZaInterface::Shared;
            let is_new = interface.sharing.contains(&Sharing::New) && !is_shared;
            self.emit_fallible(move |state| {
                let za = &state.za;
                let is_lost = interface.parts(Sharing::is_shared).any(|it| za[it].bytes.is_empty());
                match za.tpidr2 != 0 || is_lost || za.is_enabled() && !is_shared && !is_new {
                    true => {
                        Err(undefined("returns with ZA or TPIDR2_EL0 as its interface forbids"))
                    }
                    false => Ok(()),
                }
            });
        }
    }
}
