// The exceptions of Spring and the clients.

class DataAccessException extends RuntimeException {
    DataAccessException(Object... parts) { super(parts); }
}

class DataIntegrityViolationException extends DataAccessException {
    DataIntegrityViolationException(Object... parts) { super(parts); }
}

class DuplicateKeyException extends DataIntegrityViolationException {
    DuplicateKeyException(Object... parts) { super(parts); }
}

class DataAccessResourceFailureException extends DataAccessException {
    DataAccessResourceFailureException(Object... parts) { super(parts); }
}

class PessimisticLockingFailureException extends DataAccessException {
    PessimisticLockingFailureException(Object... parts) { super(parts); }
}

class CannotAcquireLockException extends PessimisticLockingFailureException {
    CannotAcquireLockException(Object... parts) { super(parts); }
}

class DeadlockLoserDataAccessException extends PessimisticLockingFailureException {
    DeadlockLoserDataAccessException(Object... parts) { super(parts); }
}

class UncategorizedSQLException extends DataAccessException {
    UncategorizedSQLException(Object... parts) { super(parts); }
}

class RedisConnectionFailureException extends DataAccessResourceFailureException {
    RedisConnectionFailureException(Object... parts) { super(parts); }
}

class RedisSystemException extends DataAccessException {
    RedisSystemException(Object... parts) { super(parts); }
}

class UnexpectedRollbackException extends RuntimeException {
    UnexpectedRollbackException(Object... parts) { super(parts); }
}

class MessagingException extends RuntimeException {
    MessagingException(Object... parts) { super(parts); }
}

class JSONException extends RuntimeException {
    JSONException(Object... parts) { super(parts); }
}

class JsonProcessingException extends IOException {
    JsonProcessingException(Object... parts) { super(parts); }
}

class MQClientException extends Exception {
    MQClientException(Object... parts) { super(parts); }
}
