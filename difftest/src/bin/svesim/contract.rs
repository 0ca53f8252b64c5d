//! The options that say what a function's callers promise.

use clap::Args;
use svesim::Options;

#[derive(Args)]
#[command(next_help_heading = "Contract")]
pub struct Contract {
    /// A condition on the arguments, as in `w%16==0`, `h={4,8}`, `n=1..64`, `stride>=w` or `p[*]<=1023`
    #[arg(long = "assume", value_name = "COND", allow_hyphen_values = true)]
    assumptions: Vec<String>,
    /// No two pointer arguments overlap
    #[arg(long)]
    disjoint: bool,
    /// These bytes exist and may be read, as in `p[-4..4*n+32]`; the end is left out
    #[arg(long, value_name = "P[A..B]")]
    readable: Vec<String>,
    /// The same, and the target may write them wherever the source does not
    #[arg(long, value_name = "P[A..B]")]
    writable: Vec<String>,
    /// This argument is a whole NUL-terminated string
    #[arg(long = "string", value_name = "S")]
    strings: Vec<String>,
    /// Floats of the output may be this many units in the last place from the source's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    ulp: Option<f64>,
}

impl Contract {
    pub fn add_to(self, options: &mut Options) {
        (options.assumptions, options.disjoint) = (self.assumptions, self.disjoint);
        (options.readable, options.writable) = (self.readable, self.writable);
        (options.strings, options.ulp) = (self.strings, self.ulp);
    }
}
