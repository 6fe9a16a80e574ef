package isnork.sim;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.TypeCastTree;
import com.sun.source.tree.UnaryTree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;

/**
 * Answers questions about the compile-time constants in a player's sources.
 *
 * <p>A constant is a final field or local variable whose initialiser is a constant expression, as
 * section 15.29 of the Java Language Specification defines it. javac copies the value of a constant
 * into each of its uses.
 */
final class HostedConstants {
    /** The names that `typeName` gives to the classes that a literal can be assigned to. */
    private static final Map<String, String> CLASS_NAMES = Map.of(
        "java.lang.Boolean", "boolean",
        "java.lang.Byte", "byte",
        "java.lang.Short", "short",
        "java.lang.Character", "char",
        "java.lang.Integer", "int",
        "java.lang.Long", "long",
        "java.lang.Float", "float",
        "java.lang.Double", "double",
        "java.lang.String", "string");

    private final HostedSources sources;
    /** The initialiser of every field and local variable that has one, in source order. */
    final Map<VariableElement, TreePath> initialisers = new LinkedHashMap<>();

    HostedConstants(HostedSources sources) {
        this.sources = sources;
        for (TreePath node : sources.nodes()) {
            if (node.getLeaf() instanceof VariableTree declaration
                    && declaration.getInitializer() != null
                    && sources.element(node) instanceof VariableElement variable) {
                initialisers.put(variable, new TreePath(node, declaration.getInitializer()));
            }
        }
    }

    /**
     * Returns the name of a primitive type, such as "int", for that type and for its wrapper class.
     * Returns "string" for String, and "" for any other type.
     */
    static String typeName(TypeMirror type) {
        if (type instanceof DeclaredType declared && declared.asElement() instanceof TypeElement element) {
            return CLASS_NAMES.getOrDefault(element.getQualifiedName().toString(), "");
        }
        boolean isPrimitive = type != null && type.getKind().isPrimitive();
        return isPrimitive ? type.getKind().name().toLowerCase(Locale.ROOT) : "";
    }

    /** Returns the variable that a node such as `K` or `a.K` refers to, or null for any other node. */
    VariableElement variableNamedBy(TreePath node) {
        boolean isName = node.getLeaf() instanceof IdentifierTree || node.getLeaf() instanceof MemberSelectTree;
        return isName && sources.element(node) instanceof VariableElement variable ? variable : null;
    }

    /** Returns the constant that a node such as `K` or `a.K` refers to, or null for any other node. */
    VariableElement constantNamedBy(TreePath node) {
        VariableElement variable = variableNamedBy(node);
        return variable != null && variable.getConstantValue() != null ? variable : null;
    }

    boolean isConstantExpression(TreePath node) {
        Tree tree = node.getLeaf();
        if (tree instanceof LiteralTree literal) {
            return literal.getValue() != null;
        }
        if (tree instanceof IdentifierTree) {
            return constantNamedBy(node) != null;
        }
        if (tree instanceof MemberSelectTree select) {
            // `Type.K` is a constant expression, but `object.K` is not.
            return constantNamedBy(node) != null
                && sources.element(new TreePath(node, select.getExpression())) instanceof TypeElement;
        }
        if (tree instanceof TypeCastTree cast) {
            TypeMirror type = sources.type(node);
            boolean keepsConstant = type.getKind().isPrimitive() || typeName(type).equals("string");
            return keepsConstant && isConstantExpression(new TreePath(node, cast.getExpression()));
        }
        boolean isOperation = tree instanceof ParenthesizedTree
            || tree instanceof UnaryTree
            || tree instanceof BinaryTree
            || tree instanceof ConditionalExpressionTree;
        return isOperation && HostedSources.children(node).stream().allMatch(this::isConstantExpression);
    }

    /** Returns the constants that an expression names, and all that those are computed from. */
    Set<VariableElement> dependencies(TreePath expression) {
        var found = new HashSet<VariableElement>();
        for (TreePath node : HostedSources.subtree(expression)) {
            VariableElement constant = constantNamedBy(node);
            if (constant != null && !found.contains(constant)) {
                found.addAll(dependencies(constant));
            }
        }
        return found;
    }

    /** Returns `constant` itself, and all the constants that it is computed from. */
    Set<VariableElement> dependencies(VariableElement constant) {
        var found = new HashSet<>(Set.of(constant));
        // A constant from a library has no initialiser in the sources.
        if (initialisers.containsKey(constant)) {
            found.addAll(dependencies(initialisers.get(constant)));
        }
        return found;
    }
}
