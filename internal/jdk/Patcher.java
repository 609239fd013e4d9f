import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Rewrites a class file so that it makes some calls before chosen instructions, and changes nothing else. A subclass
 * chooses them. Chapter 4 of the JVM specification has the format; no bytecode library is in every JDK.
 */
abstract class Patcher {
    static final int LDC_W = 0x13, ALOAD_0 = 0x2a, IINC = 0x84, TABLESWITCH = 0xaa, LOOKUPSWITCH = 0xab, IRETURN = 0xac, RETURN = 0xb1,
        GETSTATIC = 0xb2, PUTSTATIC = 0xb3, GETFIELD = 0xb4, PUTFIELD = 0xb5, INVOKEVIRTUAL = 0xb6, INVOKESTATIC = 0xb8,
        INVOKEINTERFACE = 0xb9, ATHROW = 0xbf, MONITORENTER = 0xc2, MONITOREXIT = 0xc3, WIDE = 0xc4;
    static final int ACC_STATIC = 0x8, ACC_SYNCHRONIZED = 0x20, ACC_BRIDGE = 0x40;
    /** The length of each instruction, by opcode, sixteen to a group. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111" + "1111112222211111"
        + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
        + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";

    private final byte[] file;
    private final ByteBuffer in;
    /** Where each constant begins, after its tag. */
    private int[] constants;

    /** The constants that have been added, with the index of each by its bytes. */
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private final Map<ByteBuffer, Integer> indexes = new HashMap<>();
    private int thisClass;

    /** What has been written of all that follows the constants. */
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);
    /** The lengths of attributes, which are known only once they are written: where, and how long. */
    private final List<int[]> lengths = new ArrayList<>();
    /** For each old offset of the method in hand, where its calls now begin, and where it does. */
    private int[] calls, moved;

    /** The code that is to come before the instruction in hand, and the instruction that is to take its place. */
    private final ByteArrayOutputStream inserted = new ByteArrayOutputStream();
    private byte[] replacement;

    /** The method in hand. */
    String method, methodType;
    int methodFlags;

    Patcher(byte[] file) {
        this.file = file;
        this.in = ByteBuffer.wrap(file);
    }

    /** Says whether the method in hand is to change. */
    abstract boolean wants();

    /** May insert code that runs once, as the method begins. */
    abstract void atEntry() throws IOException;

    /** May insert code before an instruction, or replace it. The three texts are empty unless it names a field or a method. */
    abstract void before(int op, String owner, String name, String type) throws IOException;

    /** What is inserted may push two values, and must leave the stack as it was. */
    final void push(String text) throws IOException { insert(LDC_W, constant(8, utf(text))); }

    /** Pushes what a synchronized method locks. */
    final void pushMonitor() {
        if ((methodFlags & ACC_STATIC) == 0) inserted.write(ALOAD_0);
        else insert(LDC_W, thisClass);
    }

    final void call(String owner, String name, String type) throws IOException { insert(INVOKESTATIC, methodRef(owner, name, type)); }

    /** Calls a static method in place of the call in hand. */
    final void replace(String owner, String name, String type) throws IOException { replacement = encode(INVOKESTATIC, methodRef(owner, name, type)); }

    private void insert(int op, int operand) { inserted.write(encode(op, operand), 0, 3); }

    /** Gives a byte and its two-byte operands, as both constants and instructions have them. */
    private static byte[] encode(int tag, int... operands) {
        ByteBuffer encoded = ByteBuffer.allocate(1 + 2 * operands.length).put((byte) tag);
        for (int operand : operands) encoded.putShort((short) operand);
        return encoded.array();
    }

    private int methodRef(String owner, String name, String type) throws IOException {
        return constant(10, constant(7, utf(owner)), constant(12, utf(name), utf(type)));
    }

    private int constant(int tag, int... operands) throws IOException { return constant(encode(tag, operands)); }

    private int utf(String text) throws IOException {
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        encoded.write(1);
        new DataOutputStream(encoded).writeUTF(text);
        return constant(encoded.toByteArray());
    }

    private int constant(byte[] encoded) throws IOException {
        if (indexes.putIfAbsent(ByteBuffer.wrap(encoded), constants.length + indexes.size()) == null) added.write(encoded);
        return indexes.get(ByteBuffer.wrap(encoded));
    }

    private int u1() { return in.get() & 0xff; }

    private int u2() { return in.getShort() & 0xffff; }

    private int u2(int at) { return in.getShort(at) & 0xffff; }

    private void skip(int n) { in.position(in.position() + n); }

    private void copy(int n) {
        bytes.write(file, in.position(), n);
        skip(n);
    }

    private int copyU2() {
        copy(2);
        return u2(in.position() - 2);
    }

    private String text(int index) { return new String(file, constants[index] + 2, u2(constants[index]), StandardCharsets.UTF_8); }

    final byte[] patch() throws IOException {
        skip(8);
        findConstants();
        int afterConstants = in.position();
        copy(2);
        thisClass = copyU2();
        copy(2);
        copy(2 * copyU2());
        for (int table = 0; table < 2; table++) { // fields, then methods
            for (int members = copyU2(); members > 0; members--) {
                methodFlags = copyU2();
                method = text(copyU2());
                methodType = text(copyU2());
                for (int attributes = copyU2(); attributes > 0; attributes--) {
                    if (text(copyU2()).equals("Code") && wants()) patchCode();
                    else copy(4 + in.getInt(in.position()));
                }
            }
        }
        copy(in.remaining());
        ByteBuffer rest = ByteBuffer.wrap(bytes.toByteArray());
        for (int[] length : lengths) rest.putInt(length[0], length[1]);
        return ByteBuffer.allocate(afterConstants + added.size() + bytes.size()).put(file, 0, afterConstants).put(added.toByteArray()).put(rest)
            .putShort(8, (short) (constants.length + indexes.size())).array();
    }

    private int beginAttribute() throws IOException {
        skip(4);
        out.writeInt(0);
        return bytes.size();
    }

    private void endAttribute(int began) { lengths.add(new int[] {began - 4, bytes.size() - began}); }

    private void findConstants() {
        int count = u2();
        constants = new int[count];
        for (int i = 1; i < count; i++) {
            int tag = u1();
            constants[i] = in.position();
            switch (tag) {
                case 1: skip(u2()); break;
                case 5: case 6: skip(8); i++; break;
                case 7: case 8: case 16: case 19: case 20: skip(2); break;
                case 15: skip(3); break;
                default: skip(4);
            }
        }
    }

    private void add(int tag, int... operands) throws IOException { out.write(encode(tag, operands)); }

    /** Takes what has been inserted. Its length is a multiple of four, so that the padding of a switch stays right. */
    private byte[] takeInserted() {
        while (inserted.size() % 4 != 0) inserted.write(0); // nop
        byte[] code = inserted.toByteArray();
        inserted.reset();
        return code;
    }

    private void patchCode() throws IOException {
        int began = beginAttribute();
        out.writeShort(u2() + 2);
        copy(2);
        atEntry();
        byte[] prologue = takeInserted();
        int length = in.getInt(), code = in.position(), growth = prologue.length;
        byte[][] insertions = new byte[length][], replacements = new byte[length][];
        calls = new int[length + 1];
        moved = new int[length + 1];
        for (int pc = 0; pc < length; pc += length(code, pc)) {
            replacement = null;
            visit(code + pc);
            insertions[pc] = takeInserted();
            replacements[pc] = replacement;
            calls[pc] = pc + growth;
            growth += insertions[pc].length;
            moved[pc] = pc + growth;
        }
        calls[length] = length + growth;
        if (length + growth > Short.MAX_VALUE) throw new IOException(method + " is too long to take gates");
        out.writeInt(length + growth);
        out.write(prologue);
        for (int pc = 0; pc < length; pc += length(code, pc)) {
            out.write(insertions[pc]);
            if (replacements[pc] == null) {
                copyInstruction(pc, length(code, pc));
            } else {
                out.write(Arrays.copyOf(replacements[pc], length(code, pc)));
                skip(length(code, pc));
            }
        }
        for (int handlers = copyU2(); handlers > 0; handlers--) {
            for (int i = 0; i < 3; i++) out.writeShort(calls[u2()]);
            copy(2);
        }
        for (int attributes = copyU2(); attributes > 0; attributes--) patchAttribute(text(copyU2()));
        endAttribute(began);
    }

    private void visit(int at) throws IOException {
        int op = file[at] & 0xff;
        if (op < GETSTATIC || op > INVOKEINTERFACE) {
            before(op, "", "", "");
            return;
        }
        int member = constants[u2(at + 1)], nameAndType = constants[u2(member + 2)];
        before(op, text(u2(constants[u2(member)])), text(u2(nameAndType)), text(u2(nameAndType + 2)));
    }

    private int length(int code, int pc) {
        int op = file[code + pc] & 0xff, table = (pc + 4) & ~3;
        switch (op) {
            case WIDE: return (file[code + pc + 1] & 0xff) == IINC ? 6 : 4;
            case TABLESWITCH: return table - pc + 16 + 4 * (in.getInt(code + table + 8) - in.getInt(code + table + 4));
            case LOOKUPSWITCH: return table - pc + 8 + 8 * in.getInt(code + table + 4);
            default: return LENGTHS.charAt(op) - '0';
        }
    }

    private void copyInstruction(int pc, int length) throws IOException {
        int op = file[in.position()] & 0xff;
        if (op >= 0x99 && op <= 0xa8 || op == 0xc6 || op == 0xc7) { // a branch
            add(u1(), calls[pc + in.getShort()] - moved[pc]);
        } else if (op == TABLESWITCH || op == LOOKUPSWITCH) {
            int padded = ((pc + 4) & ~3) - pc;
            copy(padded);
            for (int word = 0; word < (length - padded) / 4; word++) {
                if (word == 0 || word > 2 && (op == TABLESWITCH || word % 2 == 1)) out.writeInt(calls[pc + in.getInt()] - moved[pc]);
                else copy(4);
            }
        } else {
            copy(length);
        }
    }

    /** Moves the frames and line numbers, and empties the other tables, which only debuggers read. */
    private void patchAttribute(String name) throws IOException {
        int end = in.position() + 4 + in.getInt(in.position()), began = beginAttribute();
        if (name.equals("StackMapTable")) {
            for (int frames = copyU2(), pc = -1; frames > 0; frames--) pc = patchFrame(pc);
        } else if (name.equals("LineNumberTable")) {
            for (int lines = copyU2(); lines > 0; lines--) {
                out.writeShort(calls[u2()]);
                copy(2);
            }
        } else {
            out.writeShort(0);
            in.position(end);
        }
        endAttribute(began);
    }

    /** Writes a frame in its long form, as its distance from the one before may have grown. */
    private int patchFrame(int before) throws IOException {
        int kind = u1(), pc = before + 1 + (kind < 128 ? kind % 64 : u2());
        kind = kind < 64 ? 251 : kind < 128 ? 247 : kind;
        add(kind, calls[pc] - (before < 0 ? 0 : calls[before] + 1));
        if (kind == 255) for (int i = 0; i < 2; i++) copyTypes(copyU2());
        else copyTypes(kind == 247 ? 1 : kind - 251);
        return pc;
    }

    private void copyTypes(int count) throws IOException {
        for (; count > 0; count--) {
            int tag = u1();
            if (tag == 7) add(tag, u2());
            else if (tag == 8) add(tag, moved[u2()]); // made by the new at that offset
            else add(tag);
        }
    }
}
