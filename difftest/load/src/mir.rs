//! MIR on either side of a check. It runs as IR, lowered to a signature that suits the other side.

use std::collections::BTreeMap;
use std::sync::Arc;

use svesim_abi::{Argument, Call, Place};
use svesim_ir::mir::{self, Bank, Caller, Extension, Interface, Physical, Piece, Role};
use svesim_ir::{Attributes, Function, Type};
use svesim_tools::Error;

use crate::code::Code;
use crate::file::{File, ir_error};

/// Why the two sides of a function cannot be given one signature.
#[derive(Clone, Debug)]
pub enum Mismatch {
    Unlike(String),
    /// It needs the named thing, which svesim lacks.
    Lacking(String),
}

/// By the function's name.
pub(crate) type Unpaired = BTreeMap<String, Mismatch>;

/// The two sides, with any MIR lowered for comparison with the other. `given` is `--signature`.
pub(crate) fn pair(
    sides: [&Arc<File>; 2],
    given: Option<&Function>,
) -> Result<([Arc<File>; 2], Unpaired), Error> {
    let (mut unpaired, files) = (Unpaired::new(), sides.map(|side| &**side));
    let mut lower = |side: &Arc<File>, role| {
        let Some(tree) = side.mir() else { return Ok(side.clone()) };
        let error = |error| ir_error(&side.name, &side.text, &error);
        let mut interfaces = Vec::new();
        for function in &tree.functions {
            let alone = Interface::infer(function, None, Caller::Mir).map_err(error)?;
            let shared = interface(files, function, given).map_err(error)?.and_then(|shared| {
                let misfit = "the two sides return it in different registers".to_owned();
                if shared.fits(function) { Ok(shared) } else { Err(Mismatch::Unlike(misfit)) }
            });
            let mut interface = shared.unwrap_or_else(|why| {
                unpaired.insert(function.name.clone(), why);
                alone
            });
            // MIR promises nothing. As a source, it is given the inputs that the other side's signature asks for.
            keep_passing(&mut interface.header.return_attributes);
            if role == Role::Target {
                interface.header.params.iter_mut().for_each(|it| keep_passing(&mut it.attributes));
            }
            interfaces.push(interface);
        }
        let module = mir::lower(tree, &interfaces, role).map_err(error)?;
        Ok(Arc::new(side.with_code(Code::Ir(module))))
    };
    Ok(([lower(sides[0], Role::Source)?, lower(sides[1], Role::Target)?], unpaired))
}

fn keep_passing(attributes: &mut Attributes) {
    attributes.own.retain(|it| ["zeroext", "signext", "sret"].contains(&it.name()));
}

fn lacks(what: impl std::fmt::Display) -> Mismatch {
    Mismatch::Lacking(what.to_string())
}

/// The interface that both sides share for `own`, which is a function of one of them.
fn interface(
    files: [&File; 2],
    own: &mir::Function,
    given: Option<&Function>,
) -> Result<Result<Interface, Mismatch>, svesim_ir::Error> {
    let other = files.into_iter().find(|file| file.mir().is_none());
    let declared = other.and_then(|file| file.ir_function(&own.name)).or(given);
    Ok(match (declared, other) {
        (Some(header), _) => by_convention(header),
        (None, None) => {
            let [source, target] = files.map(|file| file.mir()?.function(&own.name));
            Ok(Interface::infer(source.unwrap_or(own), target, Caller::Mir)?)
        }
        (None, Some(file)) if file.module().is_some() => {
            Ok(Interface::infer(own, None, Caller::Mir)?)
        }
        (None, Some(_)) => {
            let inferred = Interface::infer(own, None, Caller::Convention)?;
            let alike = |a: &[Piece], b: &[Piece]| {
                let scalar = |it: &Piece| Piece {
                    stride: it.shape().map_or(0, |_| it.stride),
                    ..it.clone()
                };
                a.iter().map(scalar).eq(b.iter().map(scalar))
            };
            let placed = by_convention(&inferred.header).ok().filter(|placed| {
                alike(&placed.arguments, &inferred.arguments)
                    && alike(&placed.results, &inferred.results)
            });
            let why = "no signature was found that uses just the MIR's registers; give --signature";
            placed.map(|_| inferred).ok_or(Mismatch::Unlike(why.to_owned()))
        }
    })
}

/// The indices of each scalar and vector in a type, in the order that `svesim_abi` counts them.
fn leaf_paths(ty: &Type) -> Vec<(Vec<u32>, &Type)> {
    if !ty.is_aggregate() {
        return vec![(Vec::new(), ty)];
    }
    let members = (0..).map_while(|index: u32| Some((index, ty.member(index.into())?)));
    let within = |(index, member)| {
        leaf_paths(member).into_iter().map(move |(path, leaf)| ([vec![index], path].concat(), leaf))
    };
    members.flat_map(within).collect()
}

/// Where llc puts the values of a signature.
fn by_convention(header: &Function) -> Result<Interface, Mismatch> {
    let call = Call::of(header).map_err(lacks)?;
    let in_memory = || lacks("arguments and results in memory for MIR");
    let convert = |value: usize, ty: &Type, pieces: &[svesim_abi::Piece]| {
        let (leaves, mut converted) = (leaf_paths(ty), Vec::new());
        for piece in pieces {
            let (bank, number) = match piece.place {
                Place::X(number) => (Bank::X, number),
                Place::Z(number) => (Bank::Z, number),
                Place::P(number) => (Bank::P, number),
                // A run that reads one stops as unsupported.
                Place::Stack(_) => continue,
                Place::Block { .. } => return Err(in_memory()),
            };
            let (path, leaf) = &leaves[piece.leaf as usize];
            if leaf.is_svcount() {
                return Err(lacks("`svcount` arguments and results for MIR"));
            }
            converted.push(Piece {
                register: Physical { bank, number },
                value,
                path: path.clone(),
                lanes: piece.lanes.clone(),
                scalable: piece.scalable,
                bits: piece.bits.clone(),
                stride: piece.stride,
                extension: match piece.extension {
                    svesim_abi::Extension::None => Extension::None,
                    svesim_abi::Extension::Zero(width) => Extension::Zero(width),
                    svesim_abi::Extension::Sign(width) => Extension::Sign(width),
                },
            });
        }
        Ok(converted)
    };
    let mut arguments = Vec::new();
    for (index, (param, argument)) in header.params.iter().zip(&call.arguments).enumerate() {
        let Argument::Pieces(pieces) = argument else { return Err(in_memory()) };
        arguments.extend(convert(index, &param.ty, pieces)?);
    }
    let results = convert(0, &header.return_type, &call.result)?;
    let header = Function { blocks: Vec::new(), insts: Vec::new(), ..header.clone() };
    Ok(Interface { header, arguments, results })
}
