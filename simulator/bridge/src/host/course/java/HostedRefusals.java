package isnork.sim;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.SwitchExpressionTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.YieldTree;
import com.sun.source.util.TreePath;
import isnork.sim.HostedSources.CompileError;
import isnork.sim.HostedSources.Place;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.VariableElement;

/**
 * Finds the constants that cannot be tuned, because the player would mean something else, or would
 * not compile, if they were not constant.
 *
 * <p>Two kinds of use are recognised in the syntax tree: `case` labels, and operands that decide the
 * type of a conditional. The remaining kinds are found by compiling a rewritten copy. They include
 * `byte b = K`, annotations, and a `while (K)` that a method relies on never to end.
 */
final class HostedRefusals {
    /** Why a field cannot be tuned. The reason continues a sentence that starts with the field's name. */
    record Refusal(String reason, Place place) {}

    /** A call in the sources, with the class and signature of the method that javac chose. */
    private record Call(String method, Place place) {}

    private static final Set<String> NARROW_TYPES = Set.of("byte", "short", "char");

    private final HostedSources sources;
    private final HostedConstants constants;
    private final List<Call> originalCalls;
    private final Map<VariableElement, Refusal> refusals = new HashMap<>();
    /** The fields that are known to be safe to tune together. */
    private final List<VariableElement> accepted = new ArrayList<>();

    private HostedRefusals(HostedSources sources, HostedConstants constants) {
        this.sources = sources;
        this.constants = constants;
        originalCalls = calls(sources);
    }

    /** Returns the refusal for each of `fields` that has one. The other fields can be tuned together. */
    static Map<VariableElement, Refusal> find(
            HostedSources sources, HostedConstants constants, List<VariableElement> fields) throws IOException {
        var search = new HostedRefusals(sources, constants);
        for (TreePath node : sources.nodes()) {
            search.checkUse(node);
        }
        List<VariableElement> candidates = fields.stream().filter(field -> !search.refusals.containsKey(field)).toList();
        search.checkByCompiling(candidates);
        return search.refusals;
    }

    /** Refuses the constants in `node`, if the node is in a position that needs a constant. */
    private void checkUse(TreePath node) {
        String reason;
        if (isCaseLabel(node)) {
            reason = "is a `case` label, which Java needs to be constant";
        } else if (isNarrowedOperand(node)) {
            reason = "must be constant for a `?:` or `switch` to have the type char, byte or short";
        } else {
            return;
        }
        for (VariableElement constant : constants.dependencies(node)) {
            refusals.putIfAbsent(constant, new Refusal(reason, sources.place(node)));
        }
    }

    private static boolean isCaseLabel(TreePath node) {
        if (node.getParentPath() == null) {
            return false;
        }
        Tree parent = node.getParentPath().getLeaf();
        // JDKs after 17 put a node of their own between the case and its expression.
        return parent.getKind().name().equals("CONSTANT_CASE_LABEL")
            || parent instanceof CaseTree branch && branch.getExpressions().contains(node.getLeaf());
    }

    /**
     * Returns whether `node` is an int like the K in `d < 0 ? 'a' : K`. That conditional has the type
     * char while K is a constant that fits in a char, and the type int otherwise.
     */
    private boolean isNarrowedOperand(TreePath node) {
        TreePath choice = choiceThatYields(node);
        return choice != null
            && HostedConstants.typeName(sources.type(node)).equals("int")
            && NARROW_TYPES.contains(HostedConstants.typeName(sources.type(choice)));
    }

    /** Returns the conditional or switch expression that has `node` as one of its results, or null. */
    private static TreePath choiceThatYields(TreePath node) {
        TreePath ancestor = node.getParentPath();
        if (ancestor == null) {
            return null;
        }
        Tree parent = ancestor.getLeaf();
        if (parent instanceof ConditionalExpressionTree conditional) {
            return conditional.getCondition() == node.getLeaf() ? null : ancestor;
        }
        if (parent instanceof CaseTree branch && branch.getBody() == node.getLeaf()) {
            TreePath owner = ancestor.getParentPath();
            return owner.getLeaf() instanceof SwitchExpressionTree ? owner : null;
        }
        if (parent instanceof YieldTree) {
            while (!(ancestor.getLeaf() instanceof SwitchExpressionTree)) {
                ancestor = ancestor.getParentPath();
            }
            return ancestor;
        }
        return null;
    }

    /**
     * Accepts or refuses each of `candidates`. Usually one compilation accepts them all. Otherwise
     * the list is halved until the fields at fault are found.
     */
    private void checkByCompiling(List<VariableElement> candidates) throws IOException {
        if (candidates.isEmpty()) {
            return;
        }
        var tuned = new ArrayList<>(accepted);
        tuned.addAll(candidates);
        Optional<Refusal> refusal = tryTuning(tuned);
        if (refusal.isEmpty()) {
            accepted.addAll(candidates);
        } else if (candidates.size() == 1) {
            refusals.put(candidates.get(0), refusal.get());
        } else {
            int middle = candidates.size() / 2;
            checkByCompiling(candidates.subList(0, middle));
            checkByCompiling(candidates.subList(middle, candidates.size()));
        }
    }

    /** Compiles a copy in which `tuned` are variable, and returns what is wrong with the copy. */
    private Optional<Refusal> tryTuning(List<VariableElement> tuned) throws IOException {
        HostedSources copy = sources.withTexts(new HostedRewriter(sources, constants, tuned).rewrite());
        if (copy.firstError().isPresent()) {
            return copy.firstError().map(HostedRefusals::doesNotCompile);
        }

        // Whether a lambda such as `() -> K` fits a parameter can depend on K being constant.
        List<Call> calls = calls(copy);
        for (int i = 0; i < originalCalls.size(); i++) {
            Call original = originalCalls.get(i);
            if (i >= calls.size() || !calls.get(i).method.equals(original.method)) {
                String reason = "must be constant, or Java calls another overload of a method";
                return Optional.of(new Refusal(reason, original.place));
            }
        }
        return copy.compile().map(HostedRefusals::doesNotCompile);
    }

    private static Refusal doesNotCompile(CompileError error) {
        return new Refusal("must be constant, or javac says \"" + error.message() + "\"", error.place());
    }

    /** Returns the calls in `sources`, apart from those that HostedRewriter adds. */
    private static List<Call> calls(HostedSources sources) {
        var calls = new ArrayList<Call>();
        for (TreePath node : sources.nodes()) {
            Tree tree = node.getLeaf();
            boolean isCall = tree instanceof MethodInvocationTree
                || tree instanceof NewClassTree
                || tree instanceof MemberReferenceTree;
            Element method = isCall ? sources.element(node) : null;
            if (method != null) {
                String owner = String.valueOf(method.getEnclosingElement());
                if (!owner.equals(HostedValues.class.getName())) {
                    calls.add(new Call(owner + "." + method, sources.place(node)));
                }
            }
        }
        return calls;
    }
}
