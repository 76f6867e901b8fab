// Completes the beans that need no declaration, and their commonest methods. `crates/spring/library` defines them.
import { syntaxTree } from "@codemirror/language";

const TABLE =
  "insert(key, value) exists(key) selectById(key) selectForUpdate(key) update(key, from, to) deleteById(key)";
/** @type {Record<string, string>} */
const BEANS = {
  orderMapper: "insert(order) selectById(id) exists(id) updateStatus(id, from, to)",
  stockMapper: "deduct(id) giveBack(id) deducted(id)",
  consumeRecordMapper: TABLE,
  redisTemplate: "opsForValue() hasKey(key) expire(key, duration) delete(key)",
  redissonClient: "getLock(name)",
  rocketMQTemplate: "syncSend(topic, payload) sendMessageInTransaction(topic, payload, arg)",
  transactionTemplate: "execute(callback) executeWithoutResult(callback)",
};
const VALUES = "get(key) set(key, value, duration) setIfAbsent(key, value, duration) increment(key) decrement(key)";

/** @param {string} receiver */
function methodsOf(receiver) {
  if (receiver === "opsForValue()") return VALUES;
  if (Object.keys(BEANS).includes(receiver)) return BEANS[receiver];
  return receiver.endsWith("Mapper") ? TABLE : "";
}

/** @type {import("@codemirror/autocomplete").CompletionSource} */
export function completeBeans(context) {
  if (/Comment|String|TextBlock/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
  const word = context.matchBefore(/\w*/);
  if (!word) return null;
  const call = context.matchBefore(/\w*(\(\))?\.\w*/);
  if (call) {
    const methods = methodsOf(call.text.split(".")[0]).matchAll(/(\w+)(\(.*?\))/g);
    return { from: word.from, options: [...methods].map(([, label, detail]) => ({ label, detail })) };
  }
  // A whole word such as `order` is more likely the reader's own variable, and Enter must not replace it.
  const isAsked = context.explicit || /.[A-Z]/.test(word.text);
  const names = Object.keys(BEANS).filter((name) => isAsked && name.startsWith(word.text) && name !== word.text);
  return { from: word.from, options: names.map((label) => ({ label })) };
}
