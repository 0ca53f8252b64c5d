//! A side whose C is compiled again, once it is known what the other files need of it.

use std::sync::Arc;

use svesim_machine::Program;
use svesim_tools::{Error, Translation};

use crate::code::Code;
use crate::file::File;
use crate::file::setting::Setting;
use crate::file::unit::Unit;
use crate::origin::Origin;

/// Apple's headers would otherwise call checked copies of `memcpy` and its like.
const APPLE: &str = "--target=arm64-apple-macos11 -D_FORTIFY_SOURCE=0";

const GUARDS: &str = "-fsanitize=signed-integer-overflow,shift,integer-divide-by-zero,array-bounds,\
    bool,enum,builtin,unreachable,return,vla-bound,alignment -fsanitize-trap=all \
    -ftrap-function=undefined.behaviour";
/// The checks name it only in an attribute.
pub(super) const HANDLER_NAME: &str = "undefined.behaviour";
/// A trap would be an outcome for the target to match, but a fault makes the trial invalid.
const HANDLER: &str = "define void @undefined.behaviour() {
  store volatile i8 0, ptr @undefined.behaviour
  unreachable
}
";

impl File {
    /// `None` if `is_due` for none of its files of C. `flags` come before the user's.
    fn recompiled(
        &self,
        flags: &str,
        is_due: impl Fn(&Translation) -> bool,
        more: Option<Unit>,
    ) -> Result<Option<Arc<Self>>, Error> {
        let again = |file: &File| {
            let source = file.translation.as_ref().filter(|it| is_due(it))?;
            let mut recipe = source.recipe.clone();
            recipe.flags.splice(0..0, flags.split_whitespace().map(str::to_owned));
            Some(File::compiled(Translation::new(&source.path, &source.bytes, recipe)))
        };
        let (mut units, mut own) = (self.setting.units.clone(), again(self).transpose()?);
        for unit in units.iter_mut().filter(|it| !it.is_member) {
            if let Some(file) = again(unit.file()?) {
                *unit = Arc::new(Unit::of(Arc::new(file?), false));
                own.get_or_insert_with(|| self.copy());
            }
        }
        units.extend(more.map(Arc::new));
        Ok(own.map(|mut own| {
            own.setting = Arc::new(Setting::new(self.build(), units));
            Arc::new(own)
        }))
    }

    /// For Apple's platforms, where `char` has a sign, narrow arguments are extended and `long double`
    /// is a double. C for which the user has named a triple stays.
    pub(super) fn for_apple(self: &Arc<Self>) -> Result<Arc<Self>, Error> {
        let make = || self.recompiled(APPLE, |it| it.recipe.triple().is_none(), None);
        Ok(self.setting.for_apple.get_or_init(make).clone()?.unwrap_or_else(|| self.clone()))
    }

    /// Whether one of its files is Mach-O, or has one of these functions under Apple's name for it.
    pub(super) fn is_for_apple(&self, names: &[&str]) -> bool {
        let is_apples = |program: &Program| names.iter().any(|it| program.is_for_apple(it));
        matches!(&self.code, Code::Machine(program, _) if is_apples(program))
            || self.setting.units.iter().any(|it| it.exports.is_macho)
    }

    /// With even the functions that nothing uses. `None` if it has no C, or they cannot be compiled.
    pub fn with_unused_functions(&self) -> Option<Arc<Self>> {
        let make = || self.recompiled("-femit-all-decls", |_| true, None);
        self.setting.with_unused.get_or_init(make).clone().ok()?
    }

    /// With checks that show the undefined behaviour of its integers even in machine code.
    pub(super) fn guarded(self: &Arc<Self>) -> Result<Arc<Self>, Error> {
        let make = || {
            let handler = File::from_bytes("<checks>", Origin::Pipe, HANDLER.as_bytes())?;
            self.recompiled(GUARDS, |_| true, Some(Unit::of(Arc::new(handler), false)))
        };
        Ok(self.setting.guarded.get_or_init(make).clone()?.unwrap_or_else(|| self.clone()))
    }
}

/// Whether a file of IR has those checks, or is their handler.
pub(super) fn is_guarded(file: &File) -> bool {
    let is_handler = || file.text == HANDLER;
    let has_checks =
        |it: &Arc<Translation>| it.recipe.flags.iter().any(|it| it == "-fsanitize-trap=all");
    file.translation.as_ref().map_or_else(is_handler, has_checks)
}
