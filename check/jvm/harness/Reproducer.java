import java.util.Map;
import java.util.TreeMap;

/** Runs trials, counts their outcomes, and exits with 1 if one hangs or refutes a claim. */
final class Reproducer {
    /** A claim either wants a witness, or is refuted by one. */
    static void run(java.util.function.Supplier<Scenario> scenario, String[] args, String[] names, String[] claims)
            throws InterruptedException {
        Scenario trial = scenario.get();
        if (trial.exits) { // the launcher calls DestroyJavaVM once main returns
            if (trial.runUntilDestroy()) return;
            String hang = trial.awaitEnd(1000);
            System.out.println(hang == null ? "every thread has ended, and the VM has not exited" : "hangs: " + hang);
            Runtime.getRuntime().halt(hang == null ? 0 : 1);
        }
        long seconds = args.length > 0 ? Long.parseLong(args[0]) : 10, began = System.nanoTime();
        Map<String, Integer> outcomes = new TreeMap<>();
        int[] settled = new int[claims.length];
        boolean failed = false;
        for (; !failed; trial = scenario.get()) {
            trial.begin();
            String hang = trial.awaitEnd(1000);
            failed = hang != null;
            outcomes.merge(failed ? "hangs: " + hang : describe(names, trial.outcome()), 1, Integer::sum);
            boolean[] settles = failed ? new boolean[0] : trial.claims();
            for (int i = 0; i < settles.length; i++) if (settles[i]) settled[i]++;
            if (System.nanoTime() - began > seconds * 1e9) break;
        }
        System.out.println(System.getProperty("java.vm.name") + " " + System.getProperty("java.runtime.version"));
        outcomes.forEach((outcome, count) -> System.out.printf("%10d  %s%n", count, outcome));
        for (int i = 0; i < claims.length; i++) {
            boolean wanted = claims[i].startsWith("possible");
            failed |= !wanted && settled[i] > 0;
            System.out.println(claims[i] + (wanted ? ": seen in " : ": refuted by ") + settled[i] + " trials");
        }
        Runtime.getRuntime().halt(failed ? 1 : 0);
    }

    private static String describe(String[] names, Object[] values) {
        StringBuilder words = new StringBuilder();
        for (int i = 0; i < names.length; i++) words.append(i > 0 ? " " : "").append(names[i]).append('=').append(values[i]);
        return names.length == 0 ? "(ends)" : words.toString();
    }
}
