//! Checks that a rewrite of LLVM IR or AArch64 SVE code keeps its meaning at every vscale.
//!
//! Load each side as a [`Program`], then [`check`] one against the other, [`sweep`] one across
//! vector lengths, [`run`] a function, or [`transform`] one with our own passes. [`fuzz()`] and
//! [`reduce()`] hunt for faults in a [`Compiler`], [`lit()`] follows LLVM's test files, and
//! [`blame()`] names a faulty pass. The reports serialise to the JSON that the `svesim` command
//! prints, and display as its text; `{:#}` adds colour.
//!
//! ```
//! use svesim::{Options, Program, Verdict};
//!
//! let source = Program::from_text("before.ll", "
//!     define i32 @half(i32 %x) {
//!       %r = sdiv i32 %x, 2
//!       ret i32 %r
//!     }")?;
//! let target = Program::from_text("after.s", "
//!     half:
//!       asr w0, w0, #1
//!       ret")?;
//!
//! let mut options = Options::default();
//! options.vscales = vec![1];
//! let report = svesim::check(&source, &target, &options)?;
//!
//! assert_eq!(report.verdict(), Verdict::Differ);
//! let counterexample = report.functions[0].counterexample.as_ref().unwrap();
//! assert_eq!(counterexample.arguments[0].value, "-1");
//! # Ok::<(), svesim::Error>(())
//! ```
//!
//! This is testing, not proof: `agree` means that no trial found a difference.
#![warn(missing_docs)]

mod arguments;
mod blame;
mod calls;
mod campaign;
mod check;
mod command;
mod compiler;
mod engine;
mod error;
mod explain;
mod export;
mod files;
mod frontend;
mod fuzz;
mod generate;
mod judge;
mod licence;
mod link;
mod lit;
mod mir;
mod object;
mod options;
mod paint;
mod pairs;
mod preprocess;
mod process;
mod program;
mod progress;
mod reduce;
mod relink;
mod report;
mod run;
mod saved;
mod show;
mod shrink;
mod signature;
mod stages;
mod subject;
mod transform;
mod trial;
mod verdict;

pub use blame::{Blame, blame};
pub use check::{check, sweep};
pub use compiler::Compiler;
pub use error::{Error, ErrorKind};
pub use export::{Export, Exported, export};
pub use fuzz::{Campaign, Counts, Summary, fuzz, merge};
pub use lit::{Lit, LitCommand, LitReport, LitTest, LitVerdict, lit};
pub use options::{Options, StepLimit};
pub use pairs::check_pairs;
pub use program::Program;
pub use progress::Progress;
pub use reduce::{Reduced, reduce};
pub use report::{
    Blocks, Counterexample, Coverage, FunctionReport, LaneDifference, Location, NamedValue,
    Outcome, Report, Run, RunReport, Stage, Verdict, VscaleReport,
};
pub use run::{run, trace};
pub use saved::{replay, replay_with};
pub use stages::check_passes;
pub use transform::{Remark, Transformed, transform};
