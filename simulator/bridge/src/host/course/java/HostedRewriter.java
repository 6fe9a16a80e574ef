package isnork.sim;

import static java.util.Map.entry;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.TypeMirror;

/**
 * Rewrites a player's sources so that the tuned fields take their values from HostedValues.
 *
 * <p>For an ordinary field, only the initialiser is replaced. A constant is different, because javac
 * copies its value into each use. Reading a constant therefore initialises no class, and works even
 * before the declaration has run. To keep that behaviour, the declaration of a constant is left as
 * it is and each use is replaced. So is each use of a constant that is computed from a tuned one.
 *
 * <p>Every line keeps its number, so that stack traces match the player's own files.
 */
final class HostedRewriter {
    /**
     * An expression through which to reach HostedValues' static members. The plain class name would
     * not compile where a player has a variable named `isnork`.
     */
    private static final String VALUES = "((isnork.sim.HostedValues) null)";

    /** The operators that a constant expression can contain. */
    private static final Map<Tree.Kind, String> OPERATORS = Map.ofEntries(
        entry(Tree.Kind.UNARY_PLUS, "+"),
        entry(Tree.Kind.UNARY_MINUS, "-"),
        entry(Tree.Kind.BITWISE_COMPLEMENT, "~"),
        entry(Tree.Kind.LOGICAL_COMPLEMENT, "!"),
        entry(Tree.Kind.MULTIPLY, "*"),
        entry(Tree.Kind.DIVIDE, "/"),
        entry(Tree.Kind.REMAINDER, "%"),
        entry(Tree.Kind.PLUS, "+"),
        entry(Tree.Kind.MINUS, "-"),
        entry(Tree.Kind.LEFT_SHIFT, "<<"),
        entry(Tree.Kind.RIGHT_SHIFT, ">>"),
        entry(Tree.Kind.UNSIGNED_RIGHT_SHIFT, ">>>"),
        entry(Tree.Kind.LESS_THAN, "<"),
        entry(Tree.Kind.GREATER_THAN, ">"),
        entry(Tree.Kind.LESS_THAN_EQUAL, "<="),
        entry(Tree.Kind.GREATER_THAN_EQUAL, ">="),
        entry(Tree.Kind.EQUAL_TO, "=="),
        entry(Tree.Kind.NOT_EQUAL_TO, "!="),
        entry(Tree.Kind.AND, "&"),
        entry(Tree.Kind.XOR, "^"),
        entry(Tree.Kind.OR, "|"),
        entry(Tree.Kind.CONDITIONAL_AND, "&&"),
        entry(Tree.Kind.CONDITIONAL_OR, "||"));

    /** Replaces the characters from `start` up to, but not including, `end`. */
    private record Edit(int start, int end, String text) {}

    private final HostedSources sources;
    private final HostedConstants constants;
    /** The tuned fields, in the order of their values in HostedValues. */
    private final List<VariableElement> tuned;

    HostedRewriter(HostedSources sources, HostedConstants constants, List<VariableElement> tuned) {
        this.sources = sources;
        this.constants = constants;
        this.tuned = tuned;
    }

    /** Returns the new text of each source file. */
    List<String> rewrite() {
        return sources.roots().stream().map(this::rewriteFile).toList();
    }

    private String rewriteFile(TreePath root) {
        var edits = new ArrayList<Edit>();
        collectEdits(root, edits);
        edits.sort(Comparator.comparingInt(Edit::start));

        String original = sources.fileText(root);
        var text = new StringBuilder();
        int copiedUpTo = 0;
        for (Edit edit : edits) {
            String lineBreaks = original.substring(edit.start, edit.end).replaceAll("[^\n]", "");
            text.append(original, copiedUpTo, edit.start).append(edit.text).append(lineBreaks);
            copiedUpTo = edit.end;
        }
        return text.append(original, copiedUpTo, original.length()).toString();
    }

    /** Adds the edits for `node` and everything below it. */
    private void collectEdits(TreePath node, List<Edit> edits) {
        if (node.getLeaf() instanceof VariableTree && sources.element(node) instanceof VariableElement variable) {
            if (variable.getConstantValue() != null) {
                return;
            }
            if (tuned.contains(variable)) {
                edits.add(replace(constants.initialisers.get(variable), valueOf(variable)));
                return;
            }
        }
        if (constants.isConstantExpression(node)) {
            if (!Collections.disjoint(constants.dependencies(node), tuned)) {
                edits.add(replace(node, expand(node)));
            }
            return;
        }
        VariableElement constant = constants.constantNamedBy(node);
        if (constant != null && varies(constant) && node.getLeaf() instanceof MemberSelectTree select) {
            rewriteQualifiedUse(node, new TreePath(node, select.getExpression()), constant, edits);
            return;
        }
        for (TreePath child : HostedSources.children(node)) {
            collectEdits(child, edits);
        }
    }

    /**
     * Rewrites a use such as `next().K`. Java evaluates the qualifier, `next()`, for its side effects.
     * If K is not static, Java also throws an exception when the qualifier is null.
     */
    private void rewriteQualifiedUse(TreePath use, TreePath qualifier, VariableElement constant, List<Edit> edits) {
        if (isThisOrSuper(qualifier.getLeaf())) {
            edits.add(replace(use, valueOf(constant)));
            return;
        }
        String method = constant.getModifiers().contains(Modifier.STATIC) ? "after" : "afterNullCheck";
        String opening = "(" + castTo(constant.asType()) + VALUES + "." + method + "(";
        edits.add(new Edit(sources.start(use), sources.start(use), opening));
        collectEdits(qualifier, edits);
        edits.add(new Edit(sources.end(qualifier), sources.end(use), ", " + valueOf(constant) + "))"));
    }

    private static boolean isThisOrSuper(Tree tree) {
        String name = "";
        if (tree instanceof IdentifierTree identifier) {
            name = identifier.getName().toString();
        } else if (tree instanceof MemberSelectTree select) {
            name = select.getIdentifier().toString();
        }
        return name.equals("this") || name.equals("super");
    }

    private Edit replace(TreePath node, String text) {
        return new Edit(sources.start(node), sources.end(node), text);
    }

    /** Returns whether a constant is tuned, or is computed from a tuned one. */
    private boolean varies(VariableElement constant) {
        return !Collections.disjoint(constants.dependencies(constant), tuned);
    }

    /** Returns an expression for the value that a tuned field or a constant has in the current dive. */
    private String valueOf(VariableElement variable) {
        int index = tuned.indexOf(variable);
        String value;
        if (index >= 0) {
            value = switch (HostedConstants.typeName(variable.asType())) {
                case "string" -> VALUES + ".texts[" + index + "]";
                case "boolean" -> VALUES + ".numbers[" + index + "] != 0";
                default -> VALUES + ".numbers[" + index + "]";
            };
        } else if (varies(variable)) {
            value = expand(constants.initialisers.get(variable));
        } else {
            value = sources.literal(variable.getConstantValue());
        }
        return "(" + castTo(variable.asType()) + "(" + value + "))";
    }

    /**
     * Returns a constant expression as one line of source, in parentheses. The result names none of
     * the player's variables, so it means the same wherever it is placed.
     */
    private String expand(TreePath expression) {
        Tree tree = expression.getLeaf();
        if (tree instanceof LiteralTree literal) {
            return "(" + sources.literal(literal.getValue()) + ")";
        }
        if (tree instanceof IdentifierTree || tree instanceof MemberSelectTree) {
            return valueOf(constants.constantNamedBy(expression));
        }
        if (tree instanceof TypeCastTree cast) {
            String operand = expand(new TreePath(expression, cast.getExpression()));
            return "(" + castTo(sources.type(expression)) + operand + ")";
        }

        List<String> operands = HostedSources.children(expression).stream().map(this::expand).toList();
        if (tree instanceof UnaryTree) {
            return "(" + OPERATORS.get(tree.getKind()) + operands.get(0) + ")";
        }
        if (tree instanceof ConditionalExpressionTree) {
            return "(" + operands.get(0) + " ? " + operands.get(1) + " : " + operands.get(2) + ")";
        }
        if (tree instanceof BinaryTree) {
            String result = "(" + operands.get(0) + " " + OPERATORS.get(tree.getKind()) + " " + operands.get(1) + ")";
            // Java interns constant strings, so players can get away with comparing them by `==`.
            boolean isString = HostedConstants.typeName(sources.type(expression)).equals("string");
            return isString ? "(" + VALUES + ".intern" + result + ")" : result;
        }
        // Only a parenthesised expression is left.
        return operands.get(0);
    }

    private static String castTo(TypeMirror type) {
        String name = HostedConstants.typeName(type);
        return "(" + (name.equals("string") ? "java.lang.String" : name) + ") ";
    }
}
