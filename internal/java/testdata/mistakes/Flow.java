public class Flow {
    static int sign(int n) {
        if (n > 0) return 1;
    } // error: missing return statement

    public static void main(String[] args) {
        int assigned, unassigned;
        if (args.length == 0 && (assigned = 1) > 0) sign(assigned);
        if (args.length == 0) unassigned = 1;
        sign(unassigned); // error: variable unassigned might not have been initialized
    }
}
