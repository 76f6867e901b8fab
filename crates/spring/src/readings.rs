//! `[calls]`: what a call of pasted code can be read as.

use crate::beans;

pub const NOTHING: &str = "nothing";
pub const REMOTE: &str = "remote";
/// Begins a reading such as `returns PAID`: the call stays in the process and gives this value.
pub const RETURNS: &str = "returns ";
/// A deduction that is idempotent by itself, through a unique key in its transaction.
pub const DEDUCT_ONCE: &str = "stockMapper.deductOnce";

/// Every reading but those of a table's mapper and those that begin with [`RETURNS`].
pub const FIXED: [&str; 23] = [
    "stockMapper.deduct",
    DEDUCT_ONCE,
    "stockMapper.giveBack",
    "stockMapper.deducted",
    "orderMapper.insert",
    "orderMapper.selectById",
    "orderMapper.exists",
    "orderMapper.updateStatus",
    "redisTemplate.setIfAbsent",
    "redisTemplate.set",
    "redisTemplate.get",
    "redisTemplate.hasKey",
    "redisTemplate.delete",
    "redisTemplate.expire",
    "redisTemplate.increment",
    "redisTemplate.decrement",
    "rocketMQTemplate.syncSend",
    "rocketMQTemplate.sendMessageInTransaction",
    "JSON.parseObject",
    "JSON.toJSONString",
    "UUID.randomUUID",
    REMOTE,
    NOTHING,
];

pub const TABLE_METHODS: [&str; 7] =
    ["insert", "insertIgnore", "exists", "selectById", "selectForUpdate", "update", "deleteById"];

/// The mapper in a reading that is a call on a table of the reader's.
pub fn table_bean(reading: &str) -> Option<&str> {
    let (bean, method) = reading.split_once('.')?;
    let is_table = beans::Provided::by_name(bean)?.table.is_some();
    (is_table && TABLE_METHODS.contains(&method)).then_some(bean)
}
