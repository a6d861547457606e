//! Whether an override has any effect. It has if its setting is read while it holds, by the
//! built-in or by a formula among its arguments.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{BasisRecipe, Setup};
use crate::interpreter::{Argument, Result};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Domain,
    Measure,
    Basis,
    Nodes,
    Noise,
    Weights,
    Target,
}

impl Setting {
    /// The setting that one of the `OVERRIDES` changes.
    pub(super) fn of(name: &str) -> Self {
        match name {
            "domain" => Self::Domain,
            "measure" => Self::Measure,
            "basis" | "degree" => Self::Basis,
            "nodes" => Self::Nodes,
            "noise" | "cov" | "sigma" => Self::Noise,
            "weights" => Self::Weights,
            "target" => Self::Target,
            _ => unreachable!("`{name}` is not one of the overrides"),
        }
    }
}

/// The record of one override, which all copies of the set-up share.
#[derive(Clone)]
pub struct Usage {
    setting: Setting,
    is_read: Arc<AtomicBool>,
}

impl Usage {
    pub fn is_read(&self) -> bool {
        self.is_read.load(Ordering::Relaxed)
    }
}

impl Setup {
    /// As [`Self::set`], with a record of whether the new value is ever read.
    pub fn overriding(&mut self, argument: &Argument) -> Result<Usage> {
        self.set(argument)?;
        let usage = Usage { setting: Setting::of(argument.name), is_read: Arc::default() };
        self.usages.push(usage.clone());
        Ok(usage)
    }

    /// Notes that a setting is read, and so is whatever it follows.
    pub(super) fn note(&self, setting: Setting) {
        for usage in self.usages.iter().filter(|usage| usage.setting == setting) {
            usage.is_read.store(true, Ordering::Relaxed);
        }
        match (setting, &self.basis, &self.nodes) {
            (Setting::Measure, ..) if self.measure.follows_domain() => self.note(Setting::Domain),
            (Setting::Nodes, _, Some(nodes)) if nodes.follows_domain() => {
                self.note(Setting::Domain)
            }
            (Setting::Basis, Some(basis), _) if basis.follows => self.note(match basis.recipe {
                BasisRecipe::Orthonormal(_) => Setting::Measure,
                _ => Setting::Domain,
            }),
            _ => {}
        }
    }

    /// A setting is replaced whole, so what it held can have no further effect.
    pub(super) fn forget(&mut self, setting: Setting) {
        self.usages.retain(|usage| usage.setting != setting);
    }
}
