//! What the table's files declare, and the row that is made of it.
//!
//! Only a row's bit pattern is read at start-up. Its expressions and templates wait for the first
//! word or mnemonic that reaches it.

use std::sync::OnceLock;

use svesim_features::{Feature, Requires};

use super::codecs::Codec;
use super::decoded::{Branch, Decoded};
use super::expr::{Expr, Partial};
use super::matcher::Matcher;
use super::operation::{Operation, Property};
use super::pattern::{Fixed, Pattern};
use super::scope::Scope;
use super::syntax::{self, Node};
use crate::op::Op;

/// Declares a file's families as its `GROUP`. Each is `{ clauses; rows }`, and each row is
/// `"mnemonic" "field=bits" => |i| op, clauses;`.
macro_rules! families {
    ($({
        $($clause:ident($($argument:expr),* $(,)?)),+;
        $($name:literal $fixed:literal => $lower:expr $(, $own:ident($($own_argument:expr),* $(,)?))*;)+
    })*) => {
        pub(super) static GROUP: $crate::table::Group = {
            #[allow(unused_imports, reason = "for the clauses of the files that have them")]
            use $crate::table::{Float, Operation, Property};
            $crate::table::Group {
                module: module_path!(),
                families: &[$($crate::table::Family {
                    clauses: &[$($crate::table::clause::$clause($($argument),*)),+],
                    members: &[$($crate::table::Member {
                        mnemonic: $name,
                        fixed: $fixed,
                        lower: $lower,
                        clauses: &[$($crate::table::clause::$own($($own_argument),*)),*],
                    }),+],
                }),*],
            }
        };
    };
}
pub(crate) use families;

/// The families of one file.
pub(crate) struct Group {
    pub module: &'static str,
    pub families: &'static [Family],
}

/// Instructions that share an encoding.
pub(crate) struct Family {
    pub clauses: &'static [Clause],
    pub members: &'static [Member],
}

pub(crate) struct Member {
    pub mnemonic: &'static str,
    pub fixed: &'static str,
    /// `None` makes the word unallocated, as for an element size that the kernel lacks.
    pub lower: fn(&Decoded) -> Option<Op>,
    pub clauses: &'static [Clause],
}

/// Made by the functions in [`super::clause`], which say what each means.
#[derive(Clone, Copy)]
pub enum Clause {
    Bits(&'static str),
    Syntax(&'static str),
    Needs(Requires),
    AlsoNeeds(Feature, &'static str),
    Define(&'static str),
    When(&'static str),
    Unpredictable(&'static str),
    Alias { template: &'static str, condition: &'static str, printed: bool },
    Codec(Codec),
    Names(&'static str, &'static str),
    Format(&'static str, fn(i64) -> String),
    Is(Operation, &'static str),
    Has(Property, &'static str),
    Branch(fn(&Decoded) -> Branch),
    Movprfx(Movprfx),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Movprfx {
    Is,
    Accepts,
}

/// A family's clauses and then a member's. Where only one can apply, the last does.
#[derive(Clone, Copy)]
pub(super) struct Clauses(pub &'static [Clause], pub &'static [Clause]);

impl Clauses {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = &'static Clause> {
        self.0.iter().chain(self.1)
    }
}

/// The payload of the last clause of one kind.
macro_rules! last_clause {
    ($clauses:expr, $kind:ident) => {
        $clauses.iter().rev().find_map(|clause| match *clause {
            $crate::table::row::Clause::$kind(payload) => Some(payload),
            _ => None,
        })
    };
}
pub(super) use last_clause;

/// One instruction: its encodings, spellings and meaning.
pub struct Row {
    pub(super) group: &'static Group,
    pub(super) member: &'static Member,
    pub(super) clauses: Clauses,
    pub(super) fixed: Fixed,
    pub(super) parsed: OnceLock<Box<Parsed>>,
}

pub(super) struct Parsed {
    pub scope: Scope,
    pub conditions: Vec<Expr>,
    pub unpredictable: Option<Expr>,
    pub also_needs: Vec<(Feature, Expr)>,
    /// The last whose condition holds counts, and the first always holds.
    pub operations: Vec<(Operation, Expr)>,
    pub properties: Vec<(Property, Expr)>,
    /// The row's own syntax, then its aliases.
    pub spellings: Vec<Spelling>,
}

pub(super) struct Spelling {
    pub nodes: Vec<Node>,
    /// How many of the nodes make the mnemonic.
    pub mnemonic: usize,
    pub condition: Expr,
    pub printed: bool,
}

impl Row {
    /// The file that declares the row, as in `sve/integer`, for listings and the tests' records.
    pub fn module(&self) -> String {
        self.group.module.split("::").skip(2).collect::<Vec<_>>().join("/")
    }

    /// The bits that all of the row's words share.
    pub fn fixed(&self) -> Fixed {
        self.fixed
    }

    /// The mnemonic and the operands' template.
    pub fn syntax(&self) -> String {
        format!("{} {}", self.member.mnemonic, self.operands()).trim_end().to_owned()
    }

    /// What all of the row's words need. [`Instruction::requires`](super::Instruction::requires)
    /// is exact.
    pub fn requires(&self) -> Requires {
        last_clause!(self.clauses, Needs)
            .unwrap_or_else(|| panic!("`{}` lacks `needs`", self.syntax()))
    }

    fn operands(&self) -> &'static str {
        last_clause!(self.clauses, Syntax).unwrap_or("")
    }

    pub(super) fn pattern(&self) -> Pattern {
        Pattern::parse(last_clause!(self.clauses, Bits).expect("a row has `bits`"))
    }

    /// Each spelling's mnemonic, operands and condition, and whether it is printed.
    pub(super) fn spellings(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static str, &'static str, bool)> {
        let own = self.member.mnemonic;
        let aliases = self.clauses.iter().filter_map(move |clause| {
            let Clause::Alias { template, condition, printed } = *clause else { return None };
            let (mnemonic, operands) = split_mnemonic(template);
            let operands = if operands == "*" { self.operands() } else { operands };
            Some((if mnemonic == "*" { own } else { mnemonic }, operands, condition, printed))
        });
        std::iter::once((own, self.operands(), "", true)).chain(aliases)
    }

    pub(super) fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let scope = Scope::new(&self.pattern(), self.clauses);
            let conditions = self.clauses.iter().filter_map(|clause| match clause {
                Clause::When(condition) => Some(scope.parse(condition)),
                _ => None,
            });
            let condition = |text: &str| match text {
                "" => Expr::Constant(1),
                _ => scope.parse(text),
            };
            let spellings = self.spellings().map(|(mnemonic, operands, holds, printed)| {
                let mut nodes = syntax::parse(&scope, mnemonic);
                let mnemonic = nodes.len();
                nodes.push(Node::Text(" "));
                nodes.extend(syntax::parse(&scope, operands));
                Spelling { nodes, mnemonic, condition: condition(holds), printed }
            });
            let also_needs = self.clauses.iter().filter_map(|clause| match *clause {
                Clause::AlsoNeeds(feature, condition) => Some((feature, scope.parse(condition))),
                _ => None,
            });
            let branches = last_clause!(self.clauses, Branch).is_some();
            let unstated = if branches { Operation::Branch } else { Operation::Other };
            let (mut operations, mut properties) = (vec![(unstated, condition(""))], Vec::new());
            for clause in self.clauses.iter() {
                match *clause {
                    Clause::Is(operation, holds) => operations.push((operation, condition(holds))),
                    Clause::Has(property, holds) => properties.push((property, condition(holds))),
                    _ => {}
                }
            }
            Box::new(Parsed {
                operations,
                properties,
                also_needs: also_needs.collect(),
                conditions: conditions.collect(),
                spellings: spellings.collect(),
                unpredictable: last_clause!(self.clauses, Unpredictable).map(|it| scope.parse(it)),
                scope,
            })
        })
    }

    /// The word for the matcher's line, if it is this row's in the given spelling.
    pub(super) fn assemble(&'static self, spelling: usize, matcher: &Matcher) -> Option<u32> {
        let spelling = &self.parsed().spellings[spelling];
        let mut found = None;
        let from = Partial { known: self.fixed.mask, word: self.fixed.value };
        matcher.matches(&spelling.nodes, from, &mut |partial| {
            spelling.condition.solve(1, partial, &mut |partial| {
                solve_all(&self.parsed().conditions, partial, &mut |Partial { word, .. }| {
                    found = (matcher.shape_only || self.decode(word, 0).is_some()).then_some(word);
                    found.is_some()
                })
            })
        });
        found
    }
}

fn solve_all(conditions: &[Expr], from: Partial, then: super::expr::Then) -> bool {
    match conditions.split_first() {
        None => then(from),
        Some((first, rest)) => first.solve(1, from, &mut |partial| solve_all(rest, partial, then)),
    }
}

/// Splits a template at its first space outside an operand.
fn split_mnemonic(template: &'static str) -> (&'static str, &'static str) {
    let mut inside = false;
    let separator = |c| {
        inside = c == '<' || inside && c != '>';
        c == ' ' && !inside
    };
    template.split_once(separator).unwrap_or((template, ""))
}
