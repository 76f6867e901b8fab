//! What a call of pasted code can be read as, in words.

use halfwheel_spring::ForeignCall;
use halfwheel_spring::readings::{FIXED, RETURNS, TABLE_METHODS, table_bean};
use halfwheel_text::Words;
use halfwheel_view::source::Reading;

/// The table that is offered even if no call uses one.
const SPARE_TABLE: &str = "consumeRecordMapper";

/// Every fixed reading, and those of each table that one of these calls uses.
pub fn offered(calls: &[ForeignCall], words: &Words) -> Vec<(String, Vec<Reading>)> {
    let mut groups = Vec::<(String, Vec<Reading>)>::new();
    for value in FIXED {
        let bean = value
            .split_once('.')
            .map_or_else(|| words.get("reading.other"), |(bean, _)| bean.into());
        if groups.last().is_none_or(|(last, _)| *last != bean) {
            groups.push((bean, Vec::new()));
        }
        let reading =
            Reading { value: value.into(), label: words.get(&format!("reading.{value}")) };
        groups.last_mut().expect("there is a group by now").1.push(reading);
    }
    let (_, others) = groups.last_mut().expect("the last group has the readings without a bean");
    for value in calls.iter().map(|call| &call.reading) {
        let is_listed = FIXED.contains(&&**value) || table_bean(value).is_some();
        if !is_listed && others.iter().all(|known| known.value != *value) {
            let returns = |result| words.fill("reading.returns", &[("value", result)]);
            let label = value.strip_prefix(RETURNS).map_or_else(|| value.clone(), returns);
            others.push(Reading { value: value.clone(), label });
        }
    }
    let beans = calls.iter().filter_map(|call| table_bean(&call.reading).map(String::from));
    for bean in beans.chain([SPARE_TABLE.into()]) {
        if groups.iter().all(|(known, _)| *known != bean) {
            let readings = TABLE_METHODS.map(|method| Reading {
                value: format!("{bean}.{method}"),
                label: words
                    .fill(&format!("reading.table.{method}"), &[("table", &table_name(&bean))]),
            });
            groups.push((bean, readings.into()));
        }
    }
    groups
}

/// `consume_record` for `consumeRecordMapper`, as the figure names it.
fn table_name(bean: &str) -> String {
    let mut name = String::new();
    for letter in bean.strip_suffix("Mapper").unwrap_or(bean).chars() {
        name.extend(letter.is_ascii_uppercase().then_some('_'));
        name.push(letter.to_ascii_lowercase());
    }
    name
}
