// Spring Data Redis's strings, and Redisson's lock.

class RedisTemplate<K, V> {
    static final String DELETES_OWN_KEY =
            "ifredis.call('get',keys[1])==argv[1]thenreturnredis.call('del',keys[1])elsereturn0end";

    ValueOperations<K, V> opsForValue() { return new ValueOperations<>(this); }
    Boolean hasKey(Object key) { return $Shop.redisGet(key.toString()) != null; }
    Boolean delete(Object key) { return $Shop.redisDelete(key.toString(), null); }
    Boolean expire(Object key, Duration life) { return $Shop.redisExpire(key.toString(), life.toMillis(), null); }
    Boolean expire(Object key, long life, TimeUnit unit) { return expire(key, Duration.ofMillis(unit.toMillis(life))); }

    /** Runs one script: that which deletes a lock only for its holder. */
    Long execute(RedisScript script, List keys, Object... arguments) {
        String text = script.text.toLowerCase().replace(" ", "").replace("\n", "").replace("\"", "'").replace(";", "");
        if (!text.equals(DELETES_OWN_KEY)) return $Native.unsupported("Lua");
        return $Shop.redisDelete(keys.get(0).toString(), $stored(arguments[0])) ? 1L : 0L;
    }

    Object $stored(Object value) { return $Table.stored(value instanceof Integer number ? (Object) number.longValue() : value); }

    Object $loaded(Object value) {
        return value instanceof Long number && number == number.intValue() ? (Object) number.intValue() : $Table.loaded(value);
    }
}

class StringRedisTemplate extends RedisTemplate<String, String> {
    Object $stored(Object value) { return value.toString(); }
    Object $loaded(Object value) { return value == null ? null : value.toString(); }
}

class RedisScript<T> {
    String text;

    static <T> RedisScript<T> of(String text, Object... resultType) { return new DefaultRedisScript<>(text); }
    void setScriptText(String script) { text = script; }
    void setResultType(Class type) {}
}

class DefaultRedisScript<T> extends RedisScript<T> {
    DefaultRedisScript() {}
    DefaultRedisScript(String script, Object... resultType) { text = script; }
}

class ValueOperations<K, V> {
    RedisTemplate<K, V> $template;

    ValueOperations(RedisTemplate<K, V> template) { $template = template; }
    V get(Object key) { return $template.$loaded($Shop.redisGet(key.toString())); }
    void set(Object key, Object value) { $set(key, value, -1, false); }
    void set(Object key, Object value, Duration life) { $set(key, value, life.toMillis(), false); }
    void set(Object key, Object value, long life, TimeUnit unit) { $set(key, value, unit.toMillis(life), false); }
    Boolean setIfAbsent(Object key, Object value) { return $set(key, value, -1, true); }
    Boolean setIfAbsent(Object key, Object value, Duration life) { return $set(key, value, life.toMillis(), true); }
    Boolean setIfAbsent(Object key, Object value, long life, TimeUnit unit) { return $set(key, value, unit.toMillis(life), true); }
    Long increment(Object key) { return increment(key, 1); }
    Long increment(Object key, long amount) { return $Shop.redisAdd(key.toString(), amount); }
    Long decrement(Object key) { return increment(key, -1); }
    Long decrement(Object key, long amount) { return increment(key, -amount); }

    boolean $set(Object key, Object value, long millis, boolean onlyIfAbsent) {
        if (millis == 0) throw new RedisSystemException("invalid expire time");
        return $Shop.redisSet(key.toString(), $template.$stored(value), millis, onlyIfAbsent);
    }
}

class RedissonClient {
    RLock getLock(String name) { return new RLock(name); }
}

/** Redisson is told when a lock is freed. This one asks again, at growing intervals. */
class RLock implements Lock {
    static final long WATCHDOG = 30_000;
    static final long LONGEST_PAUSE = 2_000;
    String name;

    RLock(String name) { this.name = name; }
    void lock() { $acquire(-1, -1); }
    void lock(long lease, TimeUnit unit) { $acquire(-1, unit.toMillis(lease)); }
    boolean tryLock() { return $acquire(0, -1); }
    boolean tryLock(long wait, TimeUnit unit) { return $acquire(unit.toMillis(wait), -1); }
    boolean tryLock(long wait, long lease, TimeUnit unit) { return $acquire(unit.toMillis(wait), unit.toMillis(lease)); }
    boolean isLocked() { return $Shop.redisGet(name) != null; }
    boolean isHeldByCurrentThread() { return $token().equals($Shop.redisGet(name)); }
    String $token() { return "thread-" + $Host.thread(); }

    boolean $acquire(long wait, long lease) {
        int[] holds = $ThreadLocals.get(name + "$holds");
        if (holds != null && holds[0] > 0 && isHeldByCurrentThread()) return ++holds[0] > 0;
        long waited = 0;
        for (long pause = 250; !$Shop.redisSet(name, $token(), lease > 0 ? lease : WATCHDOG, true); pause *= 2) {
            if (wait >= 0 && waited >= wait) return false;
            pause = Math.min(pause, wait < 0 ? LONGEST_PAUSE : Math.min(LONGEST_PAUSE, wait - waited));
            $Host.sleep(pause);
            waited += pause;
        }
        holds = new int[] {1};
        $ThreadLocals.set(name + "$holds", holds);
        if (lease <= 0) $watch(holds, $token());
        return true;
    }

    void $watch(int[] holds, String token) {
        $Tasks.start(() -> {
            while (!$Tasks.await(() -> holds[0] == 0, WATCHDOG / 3) && $Shop.redisExpire(name, WATCHDOG, token)) {}
        });
    }

    void unlock() {
        int[] holds = $ThreadLocals.get(name + "$holds");
        if (holds != null && holds[0] > 0 && --holds[0] > 0) return;
        $Host.unpark();
        if (!$Shop.redisDelete(name, $token())) throw new IllegalMonitorStateException("not locked by the current thread");
    }
}
