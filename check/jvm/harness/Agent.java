import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Puts gates into classes of java.lang. Its option lists them, as CLASS.METHOD:PLACE, with commas between. */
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
            return gates.containsKey(name) ? new Patcher(file, gates.get(name)).patch() : null;
        } catch (Exception e) { // the JVM would drop it
            failure = e;
            return null;
        }
    }
}
