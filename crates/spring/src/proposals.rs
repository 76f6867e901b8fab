//! Proposes a reading for each call that has none.
//!
//! The checker knows two effects: the order's row and the deduction. So the main change that a
//! producer makes is read as the one, and a consumer's as the other, whatever their business is. The
//! readings are chosen together, since a lookup must find what a change has written.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::branches::Constant;
use crate::purpose::{Name, Purpose};
use crate::readings::{self, NOTHING, REMOTE, RETURNS};
use crate::words::Words;

const INSERT_ORDER: &str = "orderMapper.insert";
const STOCK: &str = "stock* inventor* storage ware* product* goods sku* item* point* score* bonus \
    account* balance*";
const RETURNING: &str = "back restore release rollback return revert unlock compensate refund";

/// The part that an entry point plays.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It stores the order.
    Producer,
    CheckBack,
    Consumer,
    Release,
    Other,
}

/// An entry point, as far as proposals go.
pub struct Caller {
    pub role: Role,
    /// Whether it has its effect without any proposal.
    pub has_effect: bool,
}

pub struct Question<'a> {
    pub call: &'a str,
    /// An index into the callers. Code that makes the beans has none.
    pub caller: Option<usize>,
    pub is_on_bean: bool,
    /// Whether the code stops if the call finds something.
    pub is_guard: bool,
}

/// A reading for each question. `written` has the mappers that the code inserts into by itself.
pub fn all(
    questions: &[Question],
    callers: &[Caller],
    mut written: BTreeSet<String>,
) -> Vec<String> {
    let names: Vec<Name> = questions.iter().map(|question| Name::of(question.call)).collect();
    let purposes: Vec<Purpose> =
        names.iter().zip(questions).map(|(name, each)| name.purpose(each.is_on_bean)).collect();
    for purpose in &purposes {
        if let Purpose::Table(bean, "insert" | "insertIgnore") = purpose {
            written.insert(bean.clone());
        }
    }
    let role_of = |index: usize| questions[index].caller.map(|caller| callers[caller].role);
    let main_change = |caller: usize| {
        let changes = (0..questions.len()).filter(|index| {
            questions[*index].caller == Some(caller) && matches!(purposes[*index], Purpose::Change)
        });
        changes.min_by_key(|index| Reverse(weight(&names[*index], callers[caller].role)))
    };
    let lacking = (0..callers.len()).filter(|caller| !callers[*caller].has_effect);
    let main: BTreeSet<usize> = lacking.filter_map(main_change).collect();
    let reading = |index: usize| {
        let name = &names[index];
        let Some(role) = role_of(index) else { return NOTHING.to_owned() };
        let reading = match &purposes[index] {
            Purpose::Nothing => NOTHING,
            Purpose::Fixed(reading) => reading,
            Purpose::Send { is_transactional } => send(*is_transactional, role),
            Purpose::Table(bean, method) if written.contains(bean) => {
                return format!("{bean}.{method}");
            }
            Purpose::Table(_, "update" | "deleteById") => REMOTE,
            Purpose::Table(..) => lookup(name, role, true),
            Purpose::Lookup => lookup(name, role, questions[index].is_guard),
            Purpose::Change => change(name, role, main.contains(&index)),
        };
        reading.to_owned()
    };
    (0..questions.len()).map(reading).collect()
}

/// How likely a change is to be what its entry point is there for.
fn weight(name: &Name, role: Role) -> i32 {
    let subject = if role == Role::Producer { "order*" } else { STOCK };
    let signs = [
        (name.has(subject), 2),
        (name.verb.has("deduct* decre* reduce reserve create insert save place"), 1),
        (name.has("sms mail email notif* push webhook alert alarm audit send"), -4),
        (name.verb.has(RETURNING), if role == Role::Release { 3 } else { -3 }),
        (name.verb.has("fail* error dead dlq dlt attempt* processing"), -5),
    ];
    signs.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum()
}

/// A consumer's message goes to some other service, and not to itself again.
fn send(is_transactional: bool, role: Role) -> &'static str {
    match role {
        Role::Consumer | Role::Release | Role::CheckBack => REMOTE,
        _ if is_transactional => "rocketMQTemplate.sendMessageInTransaction",
        _ => "rocketMQTemplate.syncSend",
    }
}

/// `is_of_own_work` is for a lookup of what the entry point itself writes.
fn lookup(name: &Name, role: Role, is_of_own_work: bool) -> &'static str {
    let is_about_done = name.asks()
        && name.verb.has("paid done handled deducted reserved finished completed already exist*")
        && !name.has("stock* inventor* product* goods sku* item* account* user* customer*");
    let order = if name.asks() { "orderMapper.exists" } else { "orderMapper.selectById" };
    match role {
        Role::Consumer if is_of_own_work || is_about_done => "stockMapper.deducted",
        Role::CheckBack => order,
        Role::Producer if is_of_own_work => order,
        _ if name.has("order*") && (!name.asks() || name.verb.has("exist* count")) => order,
        _ => REMOTE,
    }
}

fn change(name: &Name, role: Role, is_main: bool) -> &'static str {
    let is_stock = name.has(STOCK);
    match role {
        Role::Producer if is_main => INSERT_ORDER,
        Role::Consumer if is_main && name.has("idempot* once") => readings::DEDUCT_ONCE,
        Role::Consumer if is_main => "stockMapper.deduct",
        Role::Release if is_main => "stockMapper.giveBack",
        Role::Producer | Role::CheckBack | Role::Release => REMOTE,
        _ if is_stock && name.verb.has(RETURNING) => "stockMapper.giveBack",
        Role::Consumer => REMOTE,
        Role::Other if is_stock => "stockMapper.deduct",
        Role::Other if !name.has("order*") => REMOTE,
        Role::Other if name.verb.has("cancel* close* pay paid update") => {
            "orderMapper.updateStatus"
        }
        Role::Other if name.verb.has("insert save create add place submit") => INSERT_ORDER,
        Role::Other => REMOTE,
    }
}

/// The value that leads the code to its work, of those that it compares a property with. Code that
/// `follows_status` pays or cancels orders, so its orders begin unpaid.
pub fn of_property(constants: &[Constant], follows_status: bool) -> String {
    let weight = |constant: &&Constant| {
        let signs = [
            ("unpaid pending wait* creat* init* new placed success* ok 200", 1),
            ("fail* error cancel* close* rollback compensat* reject* refund* unknown delete*", -1),
            ("paid payed", if follows_status { -1 } else { 0 }),
        ];
        if constant.stops { -1 } else { Words::of(&constant.text).choose(&signs).unwrap_or(0) }
    };
    let best =
        constants.iter().min_by_key(|each| Reverse(weight(each))).filter(|best| weight(best) >= 0);
    let has_numbers = constants.iter().any(|each| each.text.parse::<i64>().is_ok());
    format!("{RETURNS}{}", best.map_or(if has_numbers { "-1" } else { "other" }, |best| &best.text))
}

/// A value for a setting that the application's own configuration would give.
pub fn of_setting(name: &str, ty: &str) -> String {
    let value = match ty {
        "boolean" | "Boolean" if Words::of(name).has("enable*") => "true",
        "boolean" | "Boolean" => "false",
        _ if Words::of(name).has("retr* times count attempt* size threads") => "3",
        _ => "3600",
    };
    format!("{RETURNS}{value}")
}
