package isnork.sim;

import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.util.TreePath;
import isnork.sim.HostedRefusals.Refusal;
import isnork.sim.HostedSources.Place;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;

/**
 * The tool behind `--space` and `--write-space`. It works on a player's fields that are initialised
 * with a literal, and has two commands:
 *
 * <ul>
 *   <li>`list` writes the file `fields`, with one line for each field. fields.rs reads that file.
 *   <li>`rewrite NUMBER...` writes a copy of each source file in which the fields on those lines of
 *       the list are tunable. The copies are named `0`, `1` and so on.
 * </ul>
 *
 * <p>javac's arguments follow the command. Their `-d` option names the output folder.
 */
final class HostedFields {
    private static final Set<String> TUNABLE_TYPES =
        Set.of("byte", "short", "int", "long", "float", "double", "boolean", "string");
    private static final Set<Tree.Kind> INCREMENTS = Set.of(
        Tree.Kind.PREFIX_INCREMENT, Tree.Kind.PREFIX_DECREMENT,
        Tree.Kind.POSTFIX_INCREMENT, Tree.Kind.POSTFIX_DECREMENT);
    /** Parameters travel as doubles, which hold every whole number up to this size exactly. */
    private static final long EXACT_WHOLE_LIMIT = 1L << 53;

    private final HostedSources sources;
    private final HostedConstants constants;
    /** The fields that have a tunable type and a literal initialiser, in source order. */
    private final List<VariableElement> fields = new ArrayList<>();

    private HostedFields(HostedSources sources) {
        this.sources = sources;
        constants = new HostedConstants(sources);
        for (VariableElement variable : constants.initialisers.keySet()) {
            if (variable.getKind() == ElementKind.FIELD
                    && TUNABLE_TYPES.contains(HostedConstants.typeName(variable.asType()))
                    && literalValue(constants.initialisers.get(variable).getLeaf()) != null) {
                fields.add(variable);
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        List<String> words = List.of(arguments);
        List<String> command = words.subList(0, words.indexOf("-Xstdout"));
        // javac's API does not take -Xstdout, which comes just before -d.
        List<String> javacArguments = words.subList(words.indexOf("-d"), words.size());
        List<String> paths = javacArguments.stream().filter(word -> word.endsWith(".java")).toList();
        List<String> options = javacArguments.subList(0, javacArguments.size() - paths.size());
        Path output = Path.of(options.get(1));

        var tool = new HostedFields(HostedSources.read(options, paths));
        if (command.get(0).equals("list")) {
            Files.writeString(output.resolve("fields"), tool.list());
        } else {
            List<String> texts = tool.rewrite(command.subList(1, command.size()));
            for (int i = 0; i < texts.size(); i++) {
                Files.writeString(output.resolve(String.valueOf(i)), texts.get(i));
            }
        }
    }

    private List<String> rewrite(List<String> fieldNumbers) {
        List<VariableElement> tuned = fieldNumbers.stream().map(Integer::valueOf).map(fields::get).toList();
        return new HostedRewriter(sources, constants, tuned).rewrite();
    }

    /**
     * Returns a line of tab-separated columns for each field: its file number, line, name, type,
     * usage, literal and value. A field that cannot be tuned has three more columns: the reason, and
     * the file number and line that the reason refers to.
     */
    private String list() throws IOException {
        Map<VariableElement, String> usages = usages();
        Map<VariableElement, Refusal> refusals = HostedRefusals.find(sources, constants, fields);
        var lines = new StringBuilder();
        for (VariableElement field : fields) {
            TreePath initialiser = constants.initialisers.get(field);
            Place place = sources.place(initialiser);
            String type = HostedConstants.typeName(field.asType());
            String literal = sources.fileText(initialiser)
                .substring(sources.start(initialiser), sources.end(initialiser))
                .replaceAll("\\s+", " ");
            String value = exactText(literalValue(initialiser.getLeaf()), type);
            Refusal refusal = refusals.get(field);
            if (value == null) {
                value = "";
                refusal = new Refusal("has a value that a parameter cannot hold exactly", place);
            }

            var columns = new ArrayList<Object>(List.of(
                place.file(), place.line(), name(field), type, usages.getOrDefault(field, "unused"), literal, value));
            if (refusal != null) {
                columns.addAll(List.of(refusal.reason(), refusal.place().file(), refusal.place().line()));
            }
            lines.append(String.join("\t", columns.stream().map(String::valueOf).toList())).append('\n');
        }
        return lines.toString();
    }

    /** Returns "assigned" for each variable that the player changes, and "read" for the others that it uses. */
    private Map<VariableElement, String> usages() {
        var usages = new HashMap<VariableElement, String>();
        for (TreePath node : sources.nodes()) {
            VariableElement variable = constants.variableNamedBy(node);
            if (variable != null && isAssigned(node)) {
                usages.put(variable, "assigned");
            } else if (variable != null) {
                usages.putIfAbsent(variable, "read");
            }
        }
        return usages;
    }

    private static boolean isAssigned(TreePath use) {
        Tree parent = use.getParentPath().getLeaf();
        if (parent instanceof ParenthesizedTree) {
            return isAssigned(use.getParentPath());
        }
        if (parent instanceof AssignmentTree assignment) {
            return assignment.getVariable() == use.getLeaf();
        }
        if (parent instanceof CompoundAssignmentTree assignment) {
            return assignment.getVariable() == use.getLeaf();
        }
        return INCREMENTS.contains(parent.getKind());
    }

    /**
     * Returns the value of a number, boolean or string literal, which may have a sign before it.
     * Returns null for any other expression.
     */
    private static Object literalValue(Tree tree) {
        if (tree instanceof LiteralTree literal) {
            return literal.getValue() instanceof Character ? null : literal.getValue();
        }
        if (tree instanceof UnaryTree signed
                && signed.getExpression() instanceof LiteralTree literal
                && literal.getValue() instanceof Number number) {
            return switch (tree.getKind()) {
                case UNARY_PLUS -> number;
                case UNARY_MINUS -> negate(number);
                default -> null;
            };
        }
        return null;
    }

    /** Negates a number in its own type, so that `-0` and `-0x80000000` come out as in Java. */
    private static Number negate(Number number) {
        if (number instanceof Integer value) {
            return -value;
        }
        if (number instanceof Long value) {
            return -value;
        }
        if (number instanceof Float value) {
            return -value;
        }
        return -number.doubleValue();
    }

    /**
     * Returns the value that `literal` gives to a field of this type, as the text of a parameter.
     * Returns null if the value would not survive the trip through the list and the protocol.
     */
    private static String exactText(Object literal, String type) {
        if (!(literal instanceof Number number)) {
            String text = literal.toString();
            boolean isPlain = text.chars().noneMatch(Character::isISOControl)
                && StandardCharsets.UTF_8.newEncoder().canEncode(text);
            return isPlain ? text : null;
        }
        if (type.equals("float") || type.equals("double")) {
            double value = type.equals("float") ? number.floatValue() : number.doubleValue();
            if (Double.compare(value, -0.0) == 0) {
                return null;
            }
            // A float is shown as 0.1, and not as 0.10000000149011612, if that leads back to the same float.
            String shortText = Float.toString((float) value);
            boolean isShortEnough = type.equals("float") && (float) Double.parseDouble(shortText) == value;
            return isShortEnough ? shortText : Double.toString(value);
        }
        long value = number.longValue();
        return -EXACT_WHOLE_LIMIT <= value && value < EXACT_WHOLE_LIMIT ? Long.toString(value) : null;
    }

    /** Returns a field's name with its package and classes, such as `isnork.g1.MyPlayer.MARGIN`. */
    private static String name(VariableElement field) {
        return ((TypeElement) field.getEnclosingElement()).getQualifiedName() + "." + field.getSimpleName();
    }
}
