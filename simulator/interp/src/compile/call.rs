//! Calls to functions of the module, by name or through a pointer.
//!
//! A pointer can lead to any function whose address the module takes and whose type is the call's.
//! All of those are compiled, and the run picks one by its address.

use rustc_hash::{FxHashMap, FxHashSet};
use svesim_ir::{Call, Callee, ConstKind, Function, Module, Op, Symbol};

use svesim_memory::Stop;

use super::{Compiled, Compiler, Refusal, unsupported};
use crate::frame::Slot;
use crate::interface::Interface;
use crate::program::{Body, Exit, Target};

/// The call in a `call` or an `invoke`.
pub(crate) fn call_in(op: &Op) -> Option<&Call> {
    match op {
        Op::Call(call) | Op::Other { opcode: "invoke", call: Some(call), .. } => Some(call),
        _ => None,
    }
}

/// The index of the function with a body that a name stands for, perhaps through aliases.
fn definition<'m>(module: &'m Module, mut name: &'m str) -> Option<usize> {
    // A chain of aliases is no longer than their number, unless it is a cycle.
    for _ in &module.aliases {
        let Some(alias) = module.aliases.iter().find(|it| it.name == name && !it.ifunc) else {
            break;
        };
        let ConstKind::Global(target) = &alias.target.kind else { return None };
        name = target;
    }
    module.function_index(name).filter(|&index| !module.functions[index].is_declaration())
}

/// The functions with a body that some constant names, in order.
fn address_taken(module: &Module) -> Vec<usize> {
    let mut names = FxHashSet::default();
    for (_, symbol) in module.symbols() {
        let mut note = |name| names.extend([name]);
        match symbol {
            Symbol::Global(global) => {
                global.initializer.iter().for_each(|it| it.symbols(&mut note))
            }
            Symbol::Alias(alias) => alias.target.symbols(&mut note),
            Symbol::Function(function) => (function.instructions())
                .flat_map(|(_, inst)| inst.op.operands())
                .filter_map(|value| value.as_constant())
                .for_each(|constant| constant.symbols(&mut note)),
        }
    }
    let taken = |function: &Function| !function.is_declaration() && names.contains(&*function.name);
    (0..module.functions.len()).filter(|&index| taken(&module.functions[index])).collect()
}

fn same_convention(call: &Call, callee: &Function) -> Compiled<()> {
    if call.calling_conv == callee.calling_conv {
        return Ok(());
    }
    let what = format!("calls @{} with a calling convention that is not its own", callee.name);
    Err(Refusal::Stop(Stop::Latent(what)))
}

impl<'a> Compiler<'a> {
    /// The definition that a call names, or else the declaration.
    pub fn callee_of(&self, call: &Call) -> Option<&'a Function> {
        let (module, name) = (self.environment.module, call.name()?);
        definition(module, name).map(|at| &module.functions[at]).or(module.function(name))
    }

    /// Whether a call may enter a function with a body, and so ends its segment.
    pub fn enters(&self, call: &Call) -> bool {
        match &call.callee {
            Callee::Direct(name) if name.starts_with("llvm.") => false,
            Callee::Direct(name) => definition(self.environment.module, name).is_some(),
            Callee::Indirect(_) => true,
            Callee::Asm(_) => false,
        }
    }

    fn fits(&self, call: &Call, callee: &Function) -> bool {
        let fixed = &call.args[..call.fixed_args.unwrap_or(call.args.len())];
        let types = fixed.iter().map(|arg| self.function.type_of(&arg.value));
        self.inst().ty == callee.return_type
            && callee.variadic == call.fixed_args.is_some()
            && types.eq(callee.params.iter().map(|param| &param.ty))
    }

    fn interface_of(&mut self, index: usize) -> Interface {
        let function = &self.environment.module.functions[index];
        *self.unit.interfaces.entry(index).or_insert_with(|| Interface::of_function(function))
    }

    /// The index among the program's codes of the module's function `index`, as this one calls it.
    fn code_of(&mut self, index: usize) -> usize {
        let interface = self.interface_of(index);
        let body = Body { function: index, mode: self.mode_within(interface) };
        *self.unit.codes.entry(body).or_insert_with(|| {
            self.unit.bodies.push(body);
            self.unit.bodies.len() - 1
        })
    }

    pub(super) fn call(&mut self, call: &Call) -> Compiled<Exit> {
        let module = self.environment.module;
        let callee = match &call.callee {
            Callee::Indirect(pointer) => {
                let taken = self.unit.address_taken.get_or_insert_with(|| address_taken(module));
                let (mut codes, stated) = (FxHashMap::default(), Interface::of(&call.attributes));
                let mut interfaces = vec![stated];
                for index in taken.clone() {
                    let function = &module.functions[index];
                    let address = self.environment.addresses.get(&function.name);
                    let fits = self.fits(call, function)
                        && function.calling_conv == call.calling_conv
                        && self.interface_of(index).outside() == stated.outside();
                    if let Some(&address) = address.filter(|_| fits) {
                        codes.insert(address, self.code_of(index));
                        interfaces.push(self.interface_of(index));
                    }
                }
                interfaces.into_iter().try_for_each(|it| self.hold_to_interface(call, it))?;
                Target::Through { pointer: self.operand(pointer)?, codes }
            }
            _ => {
                let name = call.name().unwrap_or_default();
                let index = definition(module, name);
                let index = index.filter(|&index| self.fits(call, &module.functions[index]));
                let mismatch = || unsupported(format!("a call to @{name} with another signature"));
                let index = index.ok_or_else(mismatch)?;
                same_convention(call, &module.functions[index])?;
                let (code, interface) = (self.code_of(index), self.interface_of(index));
                self.hold_to_interface(call, interface)?;
                Target::Code(code)
            }
        };
        // The callee's accesses are not traced back to our parameters.
        self.unit.program.judges_overlap &= self.noalias == 0;
        let mut args = self.arguments(call)?;
        if let Some(fixed) = call.fixed_args {
            let area = self.pass_variadic(&call.args[fixed..], args.split_off(fixed))?;
            args.push(vec![area]);
        }
        Ok(Exit::Call { callee, args: args.concat(), results: self.slots(&self.inst().ty)? })
    }

    /// A call by name to a function that is neither the module's nor built in.
    pub(super) fn unknown_call(&mut self, call: &Call) -> Compiled<Vec<Slot>> {
        // No body will apply what the declaration says of its parameters.
        let declared = call.name().and_then(|name| self.environment.module.function(name));
        self.hold_to_interface(call, Interface::of_callee(self.environment.module, call))?;
        declared.map(|it| same_convention(call, it)).transpose()?;
        let mut call = call.clone();
        for (arg, param) in call.args.iter_mut().zip(declared.iter().flat_map(|it| &it.params)) {
            arg.attributes.own.extend(param.attributes.iter().cloned());
        }
        let (args, results) = (self.arguments(&call)?.concat(), self.slots(&self.inst().ty)?);
        let (site, written) = ((self.site, self.environment.mode), results.clone());
        self.emit_fallible(move |state| state.call_outside(site, None, &args, &written));
        Ok(match declared {
            Some(it) => self.constrain_all(results, &it.return_attributes, "a call's result"),
            None => results,
        })
    }

    /// The leaves of each argument, with the call's attributes applied.
    pub fn arguments(&mut self, call: &Call) -> Compiled<Vec<Vec<Slot>>> {
        call.args.iter().map(|arg| self.argument(arg)).collect()
    }

    pub fn argument(&mut self, arg: &svesim_ir::Arg) -> Compiled<Vec<Slot>> {
        let leaves = self.leaves(&arg.value)?;
        Ok(self.constrain_all(leaves, &arg.attributes, "a call's argument"))
    }
}
