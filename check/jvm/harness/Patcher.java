import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites a class file so that it calls Traced.at(gate) before chosen instructions, and changes
 * nothing else. Chapter 4 of the JVM specification has the format; no bytecode library is in every JDK.
 *
 * <p>In a gate CLASS.METHOD:PLACE, METHOD begins a name and descriptor. PLACE is entry, return (athrow
 * too), monitorexit, =FIELD for a store, or part of the name of a field that is read or a method called.
 */
final class Patcher {
    private static final int LDC_W = 0x13, IINC = 0x84, TABLESWITCH = 0xaa, LOOKUPSWITCH = 0xab, IRETURN = 0xac,
        RETURN = 0xb1, GETFIELD = 0xb4, PUTFIELD = 0xb5, INVOKESTATIC = 0xb8, ATHROW = 0xbf, MONITOREXIT = 0xc3, WIDE = 0xc4;
    /** The length of each instruction, by opcode, sixteen to a group. */
    private static final String LENGTHS = "1111111111111111" + "2323322222111111" + "1111111111111111" + "1111112222211111"
        + "1111111111111111" + "1111111111111111" + "1111111111111111" + "1111111111111111"
        + "1111311111111111" + "1111111113333333" + "3333333332001111" + "1133333335532311" + "3311043355";
    /** A multiple of four, so that the padding of a switch stays right. */
    private static final int CALL_LENGTH = 8;

    private final byte[] file;
    private final ByteBuffer in;
    private final List<String> gates;
    /** Where each constant begins, after its tag. */
    private int[] constants;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);
    /** The lengths of attributes, which are known only once they are written: where, and how long. */
    private final List<int[]> lengths = new ArrayList<>();
    /** For each old offset of the method in hand, where its calls now begin, and where it does. */
    private int[] calls, moved;

    Patcher(byte[] file, List<String> gates) {
        this.file = file;
        this.in = ByteBuffer.wrap(file);
        this.gates = gates;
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

    byte[] patch() throws IOException {
        copy(8);
        patchConstants();
        copy(6);
        copy(2 * copyU2());
        for (int table = 0; table < 2; table++) { // fields, then methods
            for (int members = copyU2(); members > 0; members--) {
                copy(2);
                String member = text(copyU2()) + text(copyU2());
                List<String> own = new ArrayList<>();
                for (String gate : gates) if (member.startsWith(gate.substring(gate.indexOf('.') + 1, gate.indexOf(':')))) own.add(gate);
                for (int attributes = copyU2(); attributes > 0; attributes--) {
                    if (text(copyU2()).equals("Code") && !own.isEmpty()) patchCode(own);
                    else copy(4 + in.getInt(in.position()));
                }
            }
        }
        copy(in.remaining());
        byte[] patched = bytes.toByteArray();
        for (int[] length : lengths) ByteBuffer.wrap(patched).putInt(length[0], length[1]);
        return patched;
    }

    private int beginAttribute() throws IOException {
        skip(4);
        out.writeInt(0);
        return bytes.size();
    }

    private void endAttribute(int began) { lengths.add(new int[] {began - 4, bytes.size() - began}); }

    /** Adds Traced.at, as the sixth new constant, and then a text and a string for each gate. */
    private void patchConstants() throws IOException {
        int count = u2(), first = in.position();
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
        out.writeShort(count + 6 + 2 * gates.size());
        out.write(file, first, in.position() - first);
        for (String text : new String[] {"Traced", "at", "(Ljava/lang/String;)V"}) addText(text);
        add(7, count);
        add(12, count + 1, count + 2);
        add(10, count + 3, count + 4);
        for (int i = 0; i < gates.size(); i++) {
            addText(gates.get(i));
            add(8, count + 6 + 2 * i);
        }
    }

    private void addText(String text) throws IOException {
        out.write(1);
        out.writeUTF(text);
    }

    /** Writes a byte and its two-byte operands, as both constants and instructions have them. */
    private void add(int tag, int... operands) throws IOException {
        out.write(tag);
        for (int operand : operands) out.writeShort(operand);
    }

    private void patchCode(List<String> own) throws IOException {
        int began = beginAttribute();
        out.writeShort(u2() + 1); // the stack takes the gate's name
        copy(2);
        int length = in.getInt(), code = in.position(), growth = 0;
        calls = new int[length + 1];
        moved = new int[length + 1];
        for (int pc = 0; pc < length; pc += length(code, pc)) {
            calls[pc] = pc + growth;
            for (String gate : own) if (precedes(gate, code, pc)) growth += CALL_LENGTH;
            moved[pc] = pc + growth;
        }
        calls[length] = length + growth;
        out.writeInt(length + growth);
        for (int pc = 0; pc < length; pc += length(code, pc)) {
            for (String gate : own) {
                if (!precedes(gate, code, pc)) continue;
                add(LDC_W, constants.length + 7 + 2 * gates.indexOf(gate));
                add(INVOKESTATIC, constants.length + 5);
                out.writeShort(0); // nop, nop
            }
            copyInstruction(pc, length(code, pc));
        }
        for (int handlers = copyU2(); handlers > 0; handlers--) {
            for (int i = 0; i < 3; i++) out.writeShort(calls[u2()]);
            copy(2);
        }
        for (int attributes = copyU2(); attributes > 0; attributes--) patchAttribute(text(copyU2()));
        endAttribute(began);
    }

    private boolean precedes(String gate, int code, int pc) {
        String place = gate.substring(gate.indexOf(':') + 1);
        int op = file[code + pc] & 0xff;
        switch (place) {
            case "entry": return pc == 0;
            case "return": return op >= IRETURN && op <= RETURN || op == ATHROW;
            case "monitorexit": return op == MONITOREXIT;
        }
        if (op < GETFIELD || op > INVOKESTATIC) return false;
        String member = text(u2(constants[u2(constants[u2(code + pc + 1)] + 2)]));
        return op == PUTFIELD ? place.equals("=" + member) : member.contains(place);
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
