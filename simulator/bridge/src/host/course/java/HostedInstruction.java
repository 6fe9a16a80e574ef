package isnork.sim;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One bytecode instruction, at `offset` in a method's `code`. Chapter 6 of the JVM specification
 * lists the opcodes, and the constants here have their names from there.
 */
record HostedInstruction(ByteBuffer code, int offset) {
    static final int NEW = 187;
    static final int INVOKESTATIC = 184;

    private static final int BIPUSH = 16;
    private static final int SIPUSH = 17;
    private static final int LDC = 18;
    private static final int LDC_W = 19;
    private static final int LDC2_W = 20;
    private static final int ILOAD = 21;
    private static final int ALOAD = 25;
    private static final int ILOAD_0 = 26;
    private static final int ALOAD_3 = 45;
    private static final int ISTORE = 54;
    private static final int ASTORE = 58;
    private static final int ISTORE_0 = 59;
    private static final int ASTORE_3 = 78;
    private static final int POP2 = 88;
    private static final int LSUB = 101;
    private static final int IINC = 132;
    private static final int LCMP = 148;
    private static final int IFEQ = 153;
    private static final int JSR = 168;
    private static final int RET = 169;
    private static final int TABLESWITCH = 170;
    private static final int LOOKUPSWITCH = 171;
    private static final int RETURN = 177;
    private static final int GETSTATIC = 178;
    private static final int PUTSTATIC = 179;
    private static final int GETFIELD = 180;
    private static final int PUTFIELD = 181;
    private static final int INVOKEVIRTUAL = 182;
    private static final int INVOKEINTERFACE = 185;
    private static final int INVOKEDYNAMIC = 186;
    private static final int NEWARRAY = 188;
    private static final int ANEWARRAY = 189;
    private static final int ATHROW = 191;
    private static final int CHECKCAST = 192;
    private static final int INSTANCEOF = 193;
    private static final int WIDE = 196;
    private static final int MULTIANEWARRAY = 197;
    private static final int IFNULL = 198;
    private static final int IFNONNULL = 199;
    private static final int GOTO_W = 200;
    private static final int JSR_W = 201;

    /** Splits a method's code into its instructions. */
    static List<HostedInstruction> parse(ByteBuffer code) {
        var instructions = new ArrayList<HostedInstruction>();
        int offset = 0;
        while (offset < code.limit()) {
            var instruction = new HostedInstruction(code, offset);
            instructions.add(instruction);
            // Only a damaged switch has a length below 1. The JVM will refuse its class.
            offset += Math.max(1, instruction.length());
        }
        return instructions;
    }

    int opcode() {
        return byteAt(0);
    }

    /** Returns the index in the constant pool of the class, field or method that the instruction names. */
    int constant() {
        return code.getChar(offset + 1);
    }

    /** Overwrites an instruction that has a two-byte operand with another such instruction. */
    void replace(int opcode, int constant) {
        code.put(offset, (byte) opcode).putChar(offset + 1, (char) constant);
    }

    /** Returns whether the instruction calls the method that `constant` names. */
    boolean isCall() {
        return isBetween(INVOKEVIRTUAL, INVOKEINTERFACE);
    }

    /** Returns whether the instruction subtracts or compares two longs. */
    boolean comparesLongs() {
        return opcode() == LSUB || opcode() == LCMP;
    }

    /** Returns whether the instruction stores or discards a value, or jumps. */
    boolean storesOrJumps() {
        return isBetween(ISTORE, POP2) || isBetween(IFEQ, RETURN) || isBetween(IFNULL, JSR_W)
            || opcode() == PUTSTATIC || opcode() == PUTFIELD || opcode() == ATHROW;
    }

    boolean readsField() {
        return opcode() == GETSTATIC || opcode() == GETFIELD;
    }

    boolean writesField() {
        return opcode() == PUTSTATIC || opcode() == PUTFIELD;
    }

    boolean readsLocal() {
        return isBetween(ILOAD, ALOAD_3);
    }

    boolean writesLocal() {
        return isBetween(ISTORE, ASTORE_3);
    }

    /** Returns the number of the local variable that the instruction reads or writes. */
    int local() {
        // Each type has four short forms, for the variables 0 to 3.
        if (isBetween(ILOAD_0, ALOAD_3)) {
            return (opcode() - ILOAD_0) % 4;
        }
        if (isBetween(ISTORE_0, ASTORE_3)) {
            return (opcode() - ISTORE_0) % 4;
        }
        return byteAt(1);
    }

    private int length() {
        if (isBetween(ILOAD, ALOAD) || isBetween(ISTORE, ASTORE)) {
            return 2;
        }
        if (isBetween(IFEQ, JSR) || isBetween(GETSTATIC, INVOKESTATIC)) {
            return 3;
        }
        // A switch's operands start at a multiple of 4, with the default target.
        int operands = (offset + 4) & ~3;
        return switch (opcode()) {
            case BIPUSH, LDC, RET, NEWARRAY -> 2;
            case SIPUSH, LDC_W, LDC2_W, IINC, NEW, ANEWARRAY, CHECKCAST, INSTANCEOF, IFNULL, IFNONNULL -> 3;
            case MULTIANEWARRAY -> 4;
            case INVOKEINTERFACE, INVOKEDYNAMIC, GOTO_W, JSR_W -> 5;
            case WIDE -> byteAt(1) == IINC ? 6 : 4;
            case TABLESWITCH -> {
                int cases = code.getInt(operands + 8) - code.getInt(operands + 4) + 1;
                yield operands + 12 + 4 * cases - offset;
            }
            case LOOKUPSWITCH -> operands + 8 + 8 * code.getInt(operands + 4) - offset;
            default -> 1;
        };
    }

    private boolean isBetween(int firstOpcode, int lastOpcode) {
        return firstOpcode <= opcode() && opcode() <= lastOpcode;
    }

    private int byteAt(int position) {
        return Byte.toUnsignedInt(code.get(offset + position));
    }
}
