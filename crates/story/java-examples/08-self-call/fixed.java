@Component
class StockListener {
    @Autowired
    private StockService stockService;

    public void onMessage(Order order) {
        try {
            stockService.deductOnce(order.getId());
        } catch (DuplicateKeyException e) {
            log.info("Already deducted: {}", order.getId());
        }
    }
}

@Service
class StockService {
    @Transactional
    public void deductOnce(String orderId) {
        consumeRecordMapper.insert(orderId);
        stockMapper.deduct(orderId);
    }
}
