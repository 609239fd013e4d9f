import java.io.IOException;
import java.util.Arrays;

/** Puts gates into a program's class. For a replay it puts only those that the plan names. */
final class GatePatcher extends Patcher {
    private static final String GATES = "ThreadlifeGates", CONDITION = "java/util/concurrent/locks/Condition", UNIT = "java/util/concurrent/TimeUnit";

    private final Director director = ThreadlifeGates.director;
    /** Says that an assert has begun, so that the next AssertionError is its own. */
    private boolean inAssert;

    GatePatcher(byte[] file) { super(file); }

    @Override boolean wants() { return (methodFlags & ACC_BRIDGE) == 0; }

    private String name() { return method.startsWith("lambda$") ? "lambda" : method; }

    private boolean isGated(String key) { return director == null || director.keys.contains(key); }

    private void gate(String key) throws IOException {
        if (!isGated(key)) return;
        push(key);
        call(GATES, "at", "(Ljava/lang/String;)V");
    }

    @Override void atEntry() throws IOException {
        String key = "enter:" + name();
        if ((methodFlags & ACC_SYNCHRONIZED) == 0) {
            gate(key);
        } else if (isGated(key)) {
            pushMonitor();
            push(key);
            call(GATES, "entered", "(Ljava/lang/Object;Ljava/lang/String;)V");
        }
    }

    @Override void before(int op, String owner, String name, String type) throws IOException {
        if (op >= IRETURN && op <= RETURN) gate("leave:" + name());
        else if (op == MONITORENTER) gate("lock");
        else if (op == MONITOREXIT) gate("unlock");
        else if (name.equals("$assertionsDisabled")) inAssert = op == GETSTATIC;
        else if (op == GETSTATIC || op == GETFIELD) gate("read:" + name);
        else if (op == PUTSTATIC || op == PUTFIELD) gate("write:" + name);
        else if (name.equals("<init>") && owner.equals("java/lang/AssertionError") && inAssert) endAssert();
        else if (op >= INVOKEVIRTUAL && op <= INVOKEINTERFACE && !name.equals("<init>")) beforeCall(op, owner, name, type);
    }

    private void endAssert() throws IOException {
        inAssert = false;
        call(GATES, "asserted", "()V");
    }

    private void beforeCall(int op, String owner, String name, String type) throws IOException {
        gate("call:" + name);
        if (owner.equals(UNIT) && name.equals("sleep")) {
            replace(GATES, name, "(L" + UNIT + ";J)V");
        } else if (director == null) {
            if (owner.equals("java/lang/Thread") && (name + type).equals("sleep(J)V")) call(GATES, "time", "(J)J");
        } else if (op != INVOKESTATIC && Arrays.asList("wait()V", "wait(J)V", "notify()V", "notifyAll()V").contains(name + type)) {
            replace(GATES, name + "_", "(Ljava/lang/Object;" + type.substring(1));
        } else if (owner.equals(CONDITION) && Arrays.asList("await", "awaitNanos", "signal", "signalAll").contains(name)) {
            replace(GATES, name + "_", "(L" + CONDITION + ";" + type.substring(1));
        } else if (type.contains("L" + UNIT + ";)") && isGated("call:" + name)) {
            call(GATES, "unit", "(L" + UNIT + ";)L" + UNIT + ";");
        } else if (type.contains("J)") && isGated("call:" + name)) {
            call(GATES, "time", "(J)J");
        }
    }
}
