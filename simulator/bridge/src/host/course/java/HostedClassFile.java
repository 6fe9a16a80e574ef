package isnork.sim;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * A class file that can be read and edited, as chapter 4 of the JVM specification describes it. Java 17
 * has no public library for class files, and the host must compile with a JDK alone.
 *
 * <p>Only the constant pool can grow. An instruction is changed in place, so that all offsets in the
 * code stay valid. Classes are named as in the file, such as `java/util/Random`.
 */
final class HostedClassFile {
    // The tags of constant pool entries.
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int FIELD = 9;
    private static final int METHOD = 10;
    private static final int INTERFACE_METHOD = 11;
    private static final int NAME_AND_TYPE = 12;
    private static final int METHOD_HANDLE = 15;
    private static final int METHOD_TYPE = 16;
    private static final int MODULE = 19;
    private static final int PACKAGE = 20;

    /** The length of the magic number and the version, with which the file starts. */
    private static final int HEADER_LENGTH = 8;
    /** The offset in `body` of the superclass, which follows the access flags and the class itself. */
    private static final int SUPERCLASS_OFFSET = 4;

    /** A field or a method that the class refers to. `type` is its descriptor, such as `(J)V`. */
    record Member(String owner, String name, String type) {
        @Override
        public String toString() {
            return owner + "." + name + type;
        }
    }

    /** An entry of the constant pool. A UTF8 entry has a `text`, and any other entry has `bytes`. */
    private record Constant(int tag, String text, byte[] bytes) {
        static Constant referringTo(int tag, int... indices) {
            var bytes = ByteBuffer.allocate(2 * indices.length);
            for (int index : indices) {
                bytes.putShort((short) index);
            }
            return new Constant(tag, null, bytes.array());
        }

        /** Returns the index of the first or second entry that this entry refers to. */
        int reference(int position) {
            return ByteBuffer.wrap(bytes).getChar(2 * position);
        }
    }

    /** Fills index 0 of the pool, and the index after each long or double. The file leaves these out. */
    private static final Constant UNUSED = new Constant(0, null, null);

    private final byte[] header;
    private final List<Constant> pool = new ArrayList<>(List.of(UNUSED));
    /** Everything after the constant pool. */
    private final ByteBuffer body;

    HostedClassFile(byte[] bytes) throws IOException {
        var in = new DataInputStream(new ByteArrayInputStream(bytes));
        header = in.readNBytes(HEADER_LENGTH);
        int poolSize = in.readUnsignedShort();
        while (pool.size() < poolSize) {
            int tag = in.readUnsignedByte();
            if (tag == UTF8) {
                pool.add(new Constant(tag, in.readUTF(), null));
            } else {
                pool.add(new Constant(tag, null, in.readNBytes(constantLength(tag))));
            }
            if (tag == LONG || tag == DOUBLE) {
                pool.add(UNUSED);
            }
        }
        body = ByteBuffer.wrap(in.readAllBytes());
    }

    private static int constantLength(int tag) {
        return switch (tag) {
            case CLASS, STRING, METHOD_TYPE, MODULE, PACKAGE -> 2;
            case METHOD_HANDLE -> 3;
            case LONG, DOUBLE -> 8;
            default -> 4;
        };
    }

    byte[] toBytes() throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.write(header);
        out.writeShort(pool.size());
        for (Constant constant : pool) {
            if (constant.tag == UTF8) {
                out.writeByte(UTF8);
                out.writeUTF(constant.text);
            } else if (constant != UNUSED) {
                out.writeByte(constant.tag);
                out.write(constant.bytes);
            }
        }
        out.write(body.array());
        return bytes.toByteArray();
    }

    /** Returns the name of the class at this index of the constant pool. */
    String className(int index) {
        return pool.get(pool.get(index).reference(0)).text;
    }

    /** Returns the field or method at this index of the constant pool. */
    Member member(int index) {
        Constant member = pool.get(index);
        Constant nameAndType = pool.get(member.reference(1));
        return new Member(
            className(member.reference(0)),
            pool.get(nameAndType.reference(0)).text,
            pool.get(nameAndType.reference(1)).text);
    }

    /** Returns the names of all the classes that this class mentions. */
    List<String> classNames() {
        return indicesOf(CLASS).stream().map(this::className).toList();
    }

    /** Returns all the fields that this class mentions. */
    List<Member> fields() {
        return indicesOf(FIELD).stream().map(this::member).toList();
    }

    private List<Integer> indicesOf(int tag) {
        var indices = new ArrayList<Integer>();
        for (int index = 0; index < pool.size(); index++) {
            if (pool.get(index).tag == tag) {
                indices.add(index);
            }
        }
        return indices;
    }

    /** Adds a class to the constant pool, and returns its index. */
    int addClass(String name) {
        return add(Constant.referringTo(CLASS, addText(name)));
    }

    /** Adds a method of a class to the constant pool, and returns its index. */
    int addMethod(Member method) {
        return add(constantFor(method));
    }

    private Constant constantFor(Member method) {
        int nameAndType = add(Constant.referringTo(NAME_AND_TYPE, addText(method.name), addText(method.type)));
        return Constant.referringTo(METHOD, addClass(method.owner), nameAndType);
    }

    private int addText(String text) {
        return add(new Constant(UTF8, text, null));
    }

    /** Returns the index of `constant`. A class that has many edits shares the entries that they need. */
    private int add(Constant constant) {
        for (int index = 0; index < pool.size(); index++) {
            Constant known = pool.get(index);
            if (known.tag == constant.tag
                    && Objects.equals(known.text, constant.text)
                    && Arrays.equals(known.bytes, constant.bytes)) {
                return index;
            }
        }
        pool.add(constant);
        return pool.size() - 1;
    }

    /** Applies `change` to every name, descriptor and string in the file. */
    void changeTexts(UnaryOperator<String> change) {
        for (int index : indicesOf(UTF8)) {
            pool.set(index, new Constant(UTF8, change.apply(pool.get(index).text), null));
        }
    }

    /** Redirects every call of a method, and every method reference, to the method that `change` returns. */
    void changeMethods(UnaryOperator<Member> change) {
        List<Integer> indices = indicesOf(METHOD);
        indices.addAll(indicesOf(INTERFACE_METHOD));
        for (int index : indices) {
            Member method = member(index);
            Member replacement = change.apply(method);
            if (replacement != method) {
                pool.set(index, constantFor(replacement));
            }
        }
    }

    /** Applies `change` to the name of the superclass. An interface keeps Object, as the JVM demands. */
    void changeSuperclass(UnaryOperator<String> change) {
        if (!Modifier.isInterface(body.getChar(0))) {
            String superclass = change.apply(className(body.getChar(SUPERCLASS_OFFSET)));
            body.putChar(SUPERCLASS_OFFSET, (char) addClass(superclass));
        }
    }

    /** Returns the instructions of each method that has code. */
    List<List<HostedInstruction>> methods() {
        ByteBuffer in = body.duplicate().position(SUPERCLASS_OFFSET + 2);
        int interfaces = in.getChar();
        in.position(in.position() + 2 * interfaces);

        // The fields come first. They have the same layout as the methods, but never any code.
        readCodeOfMembers(in);
        return readCodeOfMembers(in);
    }

    private List<List<HostedInstruction>> readCodeOfMembers(ByteBuffer in) {
        var methods = new ArrayList<List<HostedInstruction>>();
        for (int members = in.getChar(); members > 0; members--) {
            // The access flags, the name and the descriptor take two bytes each.
            in.position(in.position() + 6);
            for (int attributes = in.getChar(); attributes > 0; attributes--) {
                String name = pool.get(in.getChar()).text;
                int length = in.getInt();
                int start = in.position();
                if (name.equals("Code")) {
                    // The sizes of the stack and of the locals come before the code's length.
                    methods.add(HostedInstruction.parse(body.slice(start + 8, body.getInt(start + 4))));
                }
                in.position(start + length);
            }
        }
        return methods;
    }
}
