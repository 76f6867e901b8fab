use super::run;
use crate::support::{assert_holds, broken, first};

const RESEND: &str = "[[order]]\nresend_at = '5s'";

#[test]
fn after_a_duplicate_key_mysql_goes_on_and_postgresql_does_not() {
    let code = "
@Transactional
public void onMessage(Order order) {
    try {
        seenMapper.insert(order.getId());
    } catch (DuplicateKeyException e) {
        log.warn(\"again\");
    }
    stockMapper.deduct(order.getId());
}";
    assert_eq!(first(&run(code, RESEND)).deductions, 2, "code runs on MySQL by default");
    let report = run(code, &format!("database = 'postgresql'\n{RESEND}"));
    assert_eq!((first(&report).deductions, first(&report).deliveries_ms.len()), (1, 18));
}

#[test]
fn a_crash_before_the_closing_brace_undoes_everything_and_one_after_it_nothing() {
    let code = "
@Transactional
public void onMessage(Order order) {
    stockMapper.deduct(order.getId());
}";
    let deductions = |line: u32| {
        let fault = format!(
            "fault = [{{ kind = 'crash', node = 'stock', after = 'line:{line}', for = '1s' }}]"
        );
        first(&run(code, &fault)).deductions
    };
    assert_eq!([deductions(3), deductions(4)], [1, 2]);
}

#[test]
fn a_transaction_whose_connection_broke_cannot_commit_what_follows() {
    let code = "
@Transactional
public void onMessage(Order order) throws InterruptedException {
    seenMapper.insert(order.getId());
    Thread.sleep(2000);
    try {
        auditMapper.insert(order.getId());
    } catch (RuntimeException e) {
        log.warn(\"no audit\");
    }
    stockMapper.deduct(order.getId());
}

@Guarantee
boolean isWhole(String id) { return seenMapper.exists(id) && auditMapper.exists(id); }";
    let report =
        run(code, "fault = [{ kind = 'crash', node = 'stock-db', at = '1s', for = '100ms' }]");
    assert_holds(&report);
    assert_eq!(first(&report).deliveries_ms.len(), 2);
}

#[test]
fn a_transaction_covers_only_its_own_services_database() {
    let code = "
@Transactional
public void createOrder(Order order) {
    orderMapper.insert(order);
    stockMapper.deduct(order.getId());
}";
    assert_holds(&run(code, ""));
    assert_eq!(broken(&run(code, "[[order]]\nlocal = 'rollback'")), ["no-ghost A"]);
}

#[test]
fn a_new_transaction_commits_although_the_outer_one_rolls_back() {
    let code = "
@Service
class Orders {
    @Autowired Audit audit;

    @Transactional
    public void createOrder(Order order) {
        audit.record(order.getId());
        attemptMapper.insert(order.getId());
        orderMapper.insert(order);
    }

    @Guarantee
    boolean onlyTheAuditStays(String id) { return auditMapper.exists(id) && !attemptMapper.exists(id); }
}

@Service
class Audit {
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void record(String id) { auditMapper.insert(id); }
}";
    assert_holds(&run(code, "[[order]]\nlocal = 'rollback'"));
}

#[test]
fn a_plain_read_sees_mysqls_snapshot_and_a_locking_read_the_latest_row() {
    let code = |read: &str| {
        format!(
            "
@Transactional
public void onMessage(Order order) {{
    stockMapper.deducted(order.getId());
    lockMapper.insertIgnore(order.getId());
    if (doneMapper.{read}(order.getId()) == null) {{
        stockMapper.deduct(order.getId());
        doneMapper.insertIgnore(order.getId());
    }}
}}"
        )
    };
    let at_once = "publish = 'write-then-send'\nfault = [{ kind = 'duplicate', message = 'send' }]";
    let deductions = |read| first(&run(&code(read), at_once)).deductions;
    assert_eq!([deductions("selectById"), deductions("selectForUpdate")], [2, 1]);
}

#[test]
fn redissons_watchdog_keeps_a_lock_for_as_long_as_the_work_takes() {
    let code = |lock: &str| {
        format!(
            "
void onMessage(Order order) {{
    RLock lock = redissonClient.getLock(\"lock:\" + order.getId());
    lock.{lock};
    if (stockMapper.deducted(order.getId()) == 0) stockMapper.deduct(order.getId());
    if (lock.isHeldByCurrentThread()) lock.unlock();
}}"
        )
    };
    let deductions =
        |lock| first(&run(&code(lock), &format!("stock.takes = '100s'\n{RESEND}"))).deductions;
    assert_eq!([deductions("lock()"), deductions("lock(30, TimeUnit.SECONDS)")], [1, 2]);
}
