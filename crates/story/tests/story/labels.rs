//! Names typed as the figure labels them.

use halfwheel_shop::language;
use halfwheel_shop::language::parse_value;
use halfwheel_sim::scenario::Spec;
use halfwheel_sim::scenario::fault::{AFTER, KIND, MESSAGE, NODE, STEP};
use halfwheel_story::problem::cause;
use halfwheel_text::{Lang, Words};

fn refusal(words: &Words, spec: &Spec, typed: &str) -> String {
    // A node is looked up only in a whole scenario.
    let in_scenario =
        || language::read(&format!("[[fault]]\nkind = 'crash'\nnode = '{typed}'")).unwrap_err();
    let problem = parse_value(spec, typed).err().unwrap_or_else(in_scenario);
    cause(words, &problem).with_backticks()
}

#[test]
fn a_label_leads_to_its_name() {
    let cases = [
        (Lang::En, &MESSAGE.spec, "commit", "Write `end`, which the figure calls “COMMIT”."),
        (Lang::En, &MESSAGE.spec, "ROLLBACK", "Write `end`, which the figure calls “ROLLBACK”."),
        (Lang::En, &MESSAGE.spec, "UNKNOW", "Write `end`"),
        (Lang::En, &MESSAGE.spec, "check back", "Write `check`"),
        (Lang::En, &MESSAGE.spec, "half message ack", "Write `half-ack`"),
        (Lang::En, &MESSAGE.spec, "check 2", "Write `check`"),
        (Lang::En, &MESSAGE.spec, "retry later", "Write `send-back`"),
        (Lang::En, &MESSAGE.spec, "SEND_OK", "Write `half-ack`"),
        (Lang::En, &MESSAGE.spec, "abort", "Write `end`"),
        (Lang::En, &MESSAGE.spec, "ZADD", "Write `redis-command`"),
        (Lang::En, &MESSAGE.spec, "INSERT", "is a database call"),
        (Lang::En, &MESSAGE.spec, "delivr", "The nearest is `deliver`"),
        (Lang::En, &STEP.spec, "COMMIT", "Write `local-commit`"),
        (Lang::En, &AFTER.spec, "commit the order", "Write `local-commit`"),
        (Lang::En, &NODE.spec, "Billing DB", "Write `stranger-db`"),
        (Lang::En, &NODE.spec, "Slave", "Write `broker-slave`"),
        (Lang::Zh, &MESSAGE.spec, "二次确认", "请写 `end`"),
        (Lang::Zh, &MESSAGE.spec, "回查", "请写 `check`"),
        (Lang::Zh, &NODE.spec, "订单库", "请写 `orders-db`"),
        (Lang::Zh, &KIND.spec, "断电", "请写 `power-loss`"),
    ];
    for (lang, spec, typed, expected) in cases {
        let said = refusal(&Words::built_in(lang), spec, typed);
        assert!(said.contains(expected), "{typed}: {said}");
    }
}
