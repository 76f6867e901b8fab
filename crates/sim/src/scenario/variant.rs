//! Named variants: the same inputs and faults, with a few keys overridden.

use super::{List, Part, Refusal, Scenario, Setting};

/// The list of variants. Beside its name, an entry holds any keys of the top level and its tables.
pub static VARIANTS: List = List { name: "variant", max_entries: 16 };
pub static NAME: Setting<String> = Setting::text("variant.name");

pub static PART: Part = Part { settings: &[&NAME.spec], lists: &[&VARIANTS], check };

impl Scenario {
    /// The names of the variants, in the order of the file.
    pub fn variants(&self) -> Vec<String> {
        self.entries(&VARIANTS).iter().map(|entry| self.get_in(entry, &NAME)).collect()
    }

    /// The scenario that one variant describes, which has no variants of its own. If `index` is
    /// past the last variant, nothing is overridden.
    pub fn with_variant(&self, index: usize) -> Self {
        let mut scenario = self.clone();
        let variants = std::mem::take(scenario.entries_mut(&VARIANTS));
        for (spec, value) in variants.get(index).iter().flat_map(|entry| entry.iter()) {
            if spec.key != NAME.spec.key {
                scenario.keys.set(spec, value.clone());
            }
        }
        scenario
    }
}

fn check(scenario: &Scenario) -> Result<(), Refusal> {
    scenario.require(&VARIANTS, &NAME.spec)?;
    let names = scenario.variants();
    match (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => Err(Refusal::new("problem.same-variant-name", &NAME.spec).in_entry(index)),
        None => Ok(()),
    }
}
