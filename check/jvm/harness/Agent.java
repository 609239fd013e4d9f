import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts gates into classes of java.lang, each a call of Traced.at(gate). Its option lists them, with commas between.
 *
 * <p>In a gate CLASS.METHOD:PLACE, METHOD begins a name and descriptor. PLACE is entry, return (athrow
 * too), monitorexit, =FIELD for a store, or part of the name of a field that is read or a method called.
 */
public final class Agent implements ClassFileTransformer {
    private final Map<String, List<String>> gates = new HashMap<>();
    private Exception failure;

    public static void premain(String option, Instrumentation instrumentation) throws Exception {
        Class.forName("Traced"); // before a gate can call it
        Agent agent = new Agent();
        List<Class<?>> classes = new ArrayList<>();
        for (String gate : option.split(",")) {
            String name = "java/lang/" + gate.substring(0, gate.indexOf('.'));
            if (agent.gates.putIfAbsent(name, new ArrayList<>()) == null) classes.add(Class.forName(name.replace('/', '.')));
            agent.gates.get(name).add(gate);
        }
        instrumentation.addTransformer(agent, true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
        instrumentation.removeTransformer(agent);
        if (agent.failure != null) throw agent.failure;
    }

    @Override public byte[] transform(ClassLoader loader, String name, Class<?> c, ProtectionDomain domain, byte[] file) {
        try {
            return gates.containsKey(name) ? new GatePatcher(file, gates.get(name)).patch() : null;
        } catch (Exception e) { // the JVM would drop it
            failure = e;
            return null;
        }
    }

    private static final class GatePatcher extends Patcher {
        private final List<String> gates, own = new ArrayList<>();

        GatePatcher(byte[] file, List<String> gates) {
            super(file);
            this.gates = gates;
        }

        @Override boolean wants() {
            own.clear();
            for (String gate : gates) if ((method + methodType).startsWith(gate.substring(gate.indexOf('.') + 1, gate.indexOf(':')))) own.add(gate);
            return !own.isEmpty();
        }

        @Override void atEntry() throws IOException {
            for (String gate : own) if (gate.endsWith(":entry")) insert(gate);
        }

        @Override void before(int op, String owner, String name, String type) throws IOException {
            for (String gate : own) if (precedes(gate.substring(gate.indexOf(':') + 1), op, name)) insert(gate);
        }

        private static boolean precedes(String place, int op, String member) {
            switch (place) {
                case "entry": return false;
                case "return": return op >= IRETURN && op <= RETURN || op == ATHROW;
                case "monitorexit": return op == MONITOREXIT;
            }
            return op >= GETFIELD && op <= INVOKESTATIC && (op == PUTFIELD ? place.equals("=" + member) : member.contains(place));
        }

        private void insert(String gate) throws IOException {
            push(gate);
            call("Traced", "at", "(Ljava/lang/String;)V");
        }
    }
}
