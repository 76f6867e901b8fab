//! What a call of pasted code can be read as, in words.

use halfwheel_spring::ForeignCall;
use halfwheel_spring::readings::{FIXED, TABLE_METHODS, propose, table_bean};
use halfwheel_text::Words;
use halfwheel_view::source::Reading;

/// The table that is offered even if no name suggests one.
const SPARE_TABLE: &str = "consumeRecordMapper";

/// Every fixed reading, and those of each table that one of these calls uses or suggests.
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
    let readings = calls.iter().flat_map(|call| [call.reading.clone(), propose(&call.name)]);
    let beans = readings.filter_map(|reading| table_bean(&reading).map(String::from));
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
